#pragma once

#include <cstdint>

#include "values/calendar.h"
#include "values/decimal.h"
#include "values/time_zone.h"

namespace tieout::expr {

/// Holds a local time, split into days, seconds and a fraction of a second.
struct Clock {
  int64_t days = 0;
  /// Counts whole seconds since midnight.
  int64_t seconds = 0;
  Decimal fraction;

  static Clock At(const Decimal& local);
  Decimal ToSeconds() const { return Decimal(Int128{days} * kSecondsPerDay + seconds) + fraction; }
};

/// Converts a local time to an instant. As in Java, a time that the zone skipped takes the offset before the change.
Decimal InstantOf(const Decimal& local, const TimeZone& zone);

/// Adds months to a date. If the resulting month is too short for the day, its last day is used.
int64_t AddMonths(int64_t days, int64_t months);
/// Returns the day of the week, with 0 for Monday.
constexpr int64_t WeekdayOf(int64_t days) { return days + 3 - 7 * FloorDivide(days + 3, 7); }

/// Returns `days`, or throws if it is outside the range of a date.
int64_t CheckedDate(int64_t days);

}  // namespace tieout::expr
