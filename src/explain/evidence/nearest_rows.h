#pragma once

#include <string>
#include <vector>

#include "explain/evidence/round.h"

namespace tieout {

/// Holds removed rows, each beside the added row that is nearest to it.
struct NearPairs {
  /// These have the compared columns.
  Both<Batch> rows;
  /// Says for each pair whether its keys are alike, and how many of its other cells are.
  std::vector<bool> has_like_keys;
  std::vector<size_t> like_cells;
};

enum class Nearness : uint8_t {
  /// Cells are alike if they are equal, and two copies of the nearest row are a tie.
  kExact,
  /// Texts that identify a row are alike in spite of case, punctuation, a common prefix and leading zeros.
  kLoose,
};

/// Compares a sample of up to `most` removed rows with every added row, so its time is linear in the added rows. It
/// leaves out a row that has no cell in common with any, or to which several are equally near.
NearPairs FindNearestRows(const Round& round, Nearness nearness, size_t most);

/// Returns the start that most of these texts share, up to the end of a word or to a number, such as "C-" of "C-1042".
std::string CommonPrefix(std::vector<std::string> texts);

}  // namespace tieout
