#pragma once

#include <cstdint>

#include "values/calendar.h"
#include "values/decimal.h"
#include "values/time_zone.h"

namespace tieout::expr {

/// A reading of a clock, taken apart.
struct Clock {
  int64_t days = 0;
  /// Whole seconds since midnight.
  int64_t seconds = 0;
  Decimal fraction;

  static Clock At(const Decimal& local);
  Decimal ToSeconds() const { return Decimal(Int128{days} * kSecondsPerDay + seconds) + fraction; }
};

/// As in Java, a reading that the zone skipped counts as if the clocks had not been changed yet.
Decimal InstantOf(const Decimal& local, const TimeZone& zone);

/// Stops at the end of a shorter month.
int64_t AddMonths(int64_t days, int64_t months);
/// 0 for Monday.
constexpr int64_t WeekdayOf(int64_t days) { return days + 3 - 7 * FloorDivide(days + 3, 7); }

/// Refuses a day that no date can hold.
int64_t CheckedDate(int64_t days);

}  // namespace tieout::expr
