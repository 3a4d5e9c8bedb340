#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "values/column_pair.h"

namespace tieout {

/// Lists the likely reasons for a change. A changed cell counts under the first one that fits.
enum class Cause : uint8_t {
  kNullVsEmpty,
  kBecameNull,
  kWasNull,
  kWhitespace,
  kCase,
  kUnicodeForm,
  kEncoding,
  kLeadingZeros,
  kFloatNoise,
  kRounding,
  kTruncation,
  kSign,
  kScale,
  kTimePrecision,
  kTimeShift,
  kDayMonthSwap,
  kType,
};

std::string_view NameOf(Cause cause);

/// Describes the likely reason for one changed cell.
struct Diagnosis {
  Cause cause;
  /// The meaning depends on the cause. For float noise it is the float's width in bytes. For rounding and truncation it
  /// is the places or characters kept. For scale it is the power of ten by which the right is larger. For time
  /// precision it is the places of a second kept, or one of the two constants below. For a time shift it is the seconds
  /// by which the right is later.
  int32_t amount = 0;
  /// Holds |right − left| if a tolerance could absorb this kind of change.
  std::optional<Decimal> gap = std::nullopt;
  /// Whether a rounding goes from the right side to the left.
  bool is_reversed = false;

  static constexpr int32_t kWholeMinutes = -1;
  static constexpr int32_t kWholeDays = -2;
};

/// Returns the likely reason why two values differ, if one fits. They must be unequal, and not lists or objects.
std::optional<Diagnosis> Diagnose(const ColumnPair& pair, const Value& left, const Value& right);

/// Describes the first place at which two nested values differ by more than their column's rules allow.
struct ChangedLeaf {
  /// The path looks like `address.city` or `items[].price`. It is empty if the values are not nested alike.
  std::string path;
  Value left;
  Value right;
};
ChangedLeaf FindChangedLeaf(const ColumnPair& pair, Value left, Value right);

}  // namespace tieout
