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
  uint64_t reversed = 0;

  void Add(const Diagnosis& diagnosis, uint64_t count = 1);
};

/// Describes a cause in words, with its amount and the flag that would make its cells compare equal.
CauseResult ExplainCause(Cause cause, const CauseTally& tally, const std::string& column, const ColumnPair& pair);

// The rules of an explanation share the words and remedies below.

inline constexpr const char* kWithoutZeros = R"sql(regexp_replace(@, "^(-?)0+([0-9])", "$1$2"))sql";

std::string TellShift(int32_t seconds);
/// `kept` is the amount of a `Diagnosis` of time precision.
std::string TellPrecision(int32_t kept);
std::string TellRounding(int32_t places);
/// Returns whether `--timezone` would move a side's cells, and has not been given.
bool TakesZone(const ColumnPair& pair, Side side);
/// Returns the remedy that reads one side at the fixed offset which cancels a shift.
Remedy ZoneRemedy(Side side, int32_t right_later_by);
/// Returns `@`, cast to a decimal if needed: floats would round a product, and narrow integers would overflow.
std::string AsExactNumber(const Type& type);

}  // namespace tieout
