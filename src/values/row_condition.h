#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "values/value.h"

namespace tieout {

/// Selects rows by the ranges in which their columns lie. It is the part of a filter that a database can be given. A
/// default condition selects every row.
struct RowCondition {
  enum class Kind : uint8_t { kAllOf, kAnyOf, kRanges };

  struct Bound {
    /// A date or a local time is given as an instant in UTC.
    Value value;
    bool is_included = true;

    bool operator==(const Bound&) const = default;
  };

  /// An end without a bound is open. NaN counts as the greatest number, and text is ordered by its bytes.
  struct Range {
    std::optional<Bound> low = std::nullopt;
    std::optional<Bound> high = std::nullopt;

    static Range At(const Value& value) { return {.low = Bound{value}, .high = Bound{value}}; }
    bool is_point() const { return low && low->is_included && low == high; }
    /// Returns the range of the same multiples of `unit`, with bounds that are such multiples and are included. The
    /// bounds must be finite numbers or times.
    Range OfMultiples(const Decimal& unit) const;
    /// Moves each bound of a range of times outward by this many seconds.
    void Widen(int64_t seconds);

    bool operator==(const Range&) const = default;
  };

  /// Returns the condition that stands in for a test that cannot be expressed.
  static RowCondition Unknown() { return {.is_exact = false}; }
  static RowCondition AllOf(std::vector<RowCondition> parts) {
    return {.kind = Kind::kAllOf, .parts = std::move(parts)};
  }
  static RowCondition AnyOf(std::vector<RowCondition> parts) {
    return {.kind = Kind::kAnyOf, .parts = std::move(parts)};
  }

  bool operator==(const RowCondition&) const = default;

  Kind kind = Kind::kAllOf;
  std::vector<RowCondition> parts = {};
  /// Under `kRanges`, this field must lie in one of the ranges, or be NULL if that is admitted.
  int field = 0;
  std::vector<Range> ranges = {};
  bool admits_null = false;
  /// Is false if this node selects more rows than the test that it stands for. Its parts each say so for themselves.
  bool is_exact = true;
};

}  // namespace tieout
