#pragma once

#include <vector>

#include "match/table_pair.h"

namespace tieout {

/// Pairs the splits of two tables that may hold the same rows, the likeliest pairs first. Splits pair by their labels,
/// and the rest in their order. A wrong pair only costs time.
std::vector<Both<size_t>> PairSplits(const TablePair& tables);

}  // namespace tieout
