#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "expr/scalar.h"
#include "values/time_zone.h"
#include "values/type.h"

namespace tieout::expr {

// These functions parse and print values as Spark's casts do. Spark accepts more than a comparison does: ` 007 ` is 7,
// and `2031-4` is a date.

std::optional<int64_t> ReadInteger(std::string_view text);
std::optional<Decimal> ReadNumber(std::string_view text);
std::optional<double> ReadFloat(std::string_view text, size_t width);
std::optional<bool> ReadBoolean(std::string_view text);
/// Returns the date in days since 1970. Anything after a space or a `T` that follows the day is ignored.
std::optional<int64_t> ReadDate(std::string_view text);

struct WrittenTimestamp {
  Decimal local;
  std::optional<TimeZone> zone;
};
std::optional<WrittenTimestamp> ReadTimestamp(std::string_view text);
/// Reads a UTC offset or an IANA name.
std::optional<TimeZone> ReadZone(std::string_view text);

// These fast paths read the usual spellings. They agree with `ReadNumber` and `ReadDate`, or else return false.
inline constexpr int kPlainPlaces = 18;
/// Sets `scaled` to the number times 10^kPlainPlaces.
bool ReadPlainNumber(std::string_view text, Int128& scaled);
bool ReadPlainDate(std::string_view text, Int128& days);

/// Prints a value as a cast to string does. The value must be neither NULL nor nested.
std::string Spell(const Type& type, const Scalar& value, const TimeZone& zone);

}  // namespace tieout::expr
