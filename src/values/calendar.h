#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "values/decimal.h"

namespace tieout {

// All times are exact seconds: since 1970-01-01 00:00, since midnight, or of a duration.
// The calendar is the proleptic Gregorian one, for any year.

inline constexpr int64_t kSecondsPerDay = 86'400;

struct CivilDate {
  int64_t year = 1970;
  int month = 1;
  int day = 1;

  static CivilDate FromDays(int64_t days_since_epoch);
  int64_t ToDays() const;
  bool exists() const;
};

int DaysInMonth(int64_t year, int month);

constexpr int64_t FloorDivide(int64_t dividend, int64_t positive_divisor) {
  return dividend / positive_divisor - static_cast<int64_t>(dividend % positive_divisor < 0);
}

/// Rounds a time down to whole seconds. Returns nothing if they do not fit.
std::optional<int64_t> WholeSeconds(const Decimal& seconds);

struct ParsedTimestamp {
  /// The seconds are in UTC if the text has a zone, and in local time otherwise.
  Decimal seconds;
  bool has_time = false;
  bool has_zone = false;
};

/// Parses ISO 8601: `2031-04-09`, optionally followed by `T` or a space and `12:00[:00[.250]]`, and then optionally by
/// `Z`, `UTC` or an offset.
std::optional<ParsedTimestamp> ParseTimestamp(std::string_view text);
/// Parses `Z`, `UTC`, `+05:30`, `+0530` or `-08` into seconds.
std::optional<int> ParseUtcOffset(std::string_view text);
std::optional<Decimal> ParseTimeOfDay(std::string_view text);
/// Parses `[-][3 days[,] ]26:00:00[.5]`, `3 days`, or an ISO 8601 duration without years and months.
std::optional<Decimal> ParseDuration(std::string_view text);

// The fraction of a second is printed without trailing zeros.
std::string PrintDate(int64_t days_since_epoch);
std::string PrintTimestamp(const Decimal& seconds);
/// Prints a time of day, or a duration, whose hours may exceed 24.
std::string PrintClock(const Decimal& seconds);

}  // namespace tieout
