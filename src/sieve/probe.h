#pragma once

#include <vector>

#include "sieve/fingerprinter.h"

namespace tieout {

/// Lists the splits of each side that are still to be sieved.
using SplitLists = Both<std::vector<size_t>>;

/// Describes a sample of partners from the first rows of both sides. The sieve uses it only to choose among paths that
/// all give the same result.
struct Probe {
  /// This is the number of pairs of partners in the sample.
  size_t pairs = 0;
  /// Counts the pairs that are identical in all compared columns, in the steady ones, and in their raw records.
  size_t identical = 0;
  size_t steady_identical = 0;
  size_t raw_identical = 0;
  /// Lists the steady columns: the keys and compared columns that are identical in nearly all pairs.
  std::vector<size_t> steady;
  /// Is true if most rows came on both sides, and in the same order.
  bool in_step = false;
  /// This is the side whose rows cost more to read a second time.
  Side costlier = kRight;

  /// Returns whether the sample is large enough to say anything about the rest.
  bool is_telling() const { return pairs >= 32; }

  static Probe Run(const TablePair& tables, const SplitLists& splits, Context& context);
};

}  // namespace tieout
