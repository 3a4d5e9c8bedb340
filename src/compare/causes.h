#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "values/column_pair.h"

namespace tieout {

/// A changed cell counts under the first that fits.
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
};

std::string_view NameOf(Cause cause);

/// The likely reason for one changed cell.
struct Diagnosis {
  Cause cause;
  /// Float noise: the float's bytes. Rounding and truncation: the places or characters kept. Scale: the power of ten
  /// by which the right is larger. Time precision: the places of a second kept, or one of the two below. Time shift:
  /// the seconds by which the right is later.
  int32_t amount = 0;
  /// |right − left|, where a tolerance would absorb the cause.
  std::optional<Decimal> gap = std::nullopt;

  static constexpr int32_t kWholeMinutes = -1;
  static constexpr int32_t kWholeDays = -2;
};

/// For two values that are neither equal nor lists or objects.
std::optional<Diagnosis> Diagnose(const ColumnPair& pair, const Value& left, const Value& right);

/// The first place at which two nested values differ by more than the pair lets pass.
struct ChangedLeaf {
  /// `address.city`, `items[].price`; empty where the values are not nested alike.
  std::string path;
  Value left;
  Value right;
};
ChangedLeaf FindChangedLeaf(const ColumnPair& pair, Value left, Value right);

}  // namespace tieout
