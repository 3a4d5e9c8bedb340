#pragma once

#include <cstddef>
#include <vector>

#include "sieve/fingerprinter.h"

namespace tieout {

/// The splits of each side that are still to be sieved.
using SplitLists = Both<std::vector<size_t>>;

/// What the first rows of both sides show about the rest. It chooses among paths that all give the same result.
struct Probe {
  /// Rows whose key was seen on both sides, and those of them with the same fingerprint.
  size_t shared = 0;
  size_t identical = 0;
  /// Whether most rows came on both sides, and in the same order.
  bool in_step = false;

  /// Even of shuffled tables of n rows, the first 16 √n share some 256 keys.
  static Probe Run(const TablePair& tables, const SplitLists& splits, const Fingerprinter& fingerprinter,
                   Context& context);
};

}  // namespace tieout
