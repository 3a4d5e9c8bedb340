#include "expr/clock.h"

#include <algorithm>

#include "expr/fault.h"

namespace tieout::expr {

Clock Clock::At(const Decimal& local) {
  const std::optional<int64_t> whole = WholeSeconds(local);
  if (!whole) Reject("the timestamp is out of range");
  const int64_t days = CheckedDate(FloorDivide(*whole, kSecondsPerDay));
  return {.days = days, .seconds = *whole - days * kSecondsPerDay, .fraction = local - Decimal(*whole)};
}

Decimal InstantOf(const Decimal& local, const TimeZone& zone) {
  if (std::optional<Decimal> instant = zone.ToInstant(local)) return std::move(*instant);
  const Decimal day_before = local - Decimal(kSecondsPerDay);
  return local - (zone.ToLocal(day_before) - day_before);
}

int64_t AddMonths(int64_t days, int64_t months) {
  CivilDate date = CivilDate::FromDays(days);
  const int64_t month = date.year * 12 + date.month - 1 + months;
  date.year = FloorDivide(month, 12);
  date.month = static_cast<int>(month - date.year * 12) + 1;
  date.day = std::min(date.day, DaysInMonth(date.year, date.month));
  return CheckedDate(date.ToDays());
}

int64_t CheckedDate(int64_t days) {
  if (days != static_cast<int32_t>(days)) Reject("the date is out of range");
  return days;
}

}  // namespace tieout::expr
