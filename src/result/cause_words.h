#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "compare/causes.h"
#include "result/diff_result.h"

namespace tieout {

/// Counts the changed cells of one column that share a cause.
struct CauseTally {
  /// Maps each `Diagnosis::amount` to its number of cells.
  std::map<int32_t, uint64_t> cells;
  std::optional<Decimal> widest_gap;

  void Add(const Diagnosis& diagnosis, uint64_t count = 1);
};

/// Describes a cause in words, with its amount and the flag that would make its cells compare equal.
CauseResult ExplainCause(Cause cause, const CauseTally& tally, const std::string& column, const ColumnPair& pair);

}  // namespace tieout
