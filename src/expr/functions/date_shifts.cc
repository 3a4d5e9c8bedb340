#include <cmath>

#include "base/text.h"
#include "expr/clock.h"
#include "expr/function_table.h"
#include "expr/functions/time_arithmetic.h"
#include "expr/spelling.h"
#include "expr/time_units.h"

namespace tieout::expr {
namespace {

constexpr int64_t kMicrosecondsPerDay = kSecondsPerDay * 1'000'000;

const TimeUnit& UnitAt(Call& call, size_t index) {
  const std::string written = AsciiLower(call.ConstantText(index));
  std::string_view name = written;
  if (name == "yyyy" || name == "yy") name = "year";
  if (name == "mm" || name == "mon") name = "month";
  if (name == "dd") name = "day";
  if (const TimeUnit* unit = FindTimeUnit(name)) return *unit;
  std::vector<std::string> names;
  names.reserve(kTimeUnits.size());
  for (const TimeUnit& unit : kTimeUnits) names.emplace_back(unit.name);
  FailAt(call[index]->offset(), "no unit \"{}\"; {}", written, Suggest(written, names));
}

int64_t TruncateDate(int64_t days, const TimeUnit& unit) {
  if (unit.months == 0) return unit.name == "week" ? days - WeekdayOf(days) : days;
  const CivilDate date = CivilDate::FromDays(days);
  return CivilDate{.year = date.year, .month = date.month - (date.month - 1) % static_cast<int>(unit.months)}.ToDays();
}

bool IsUnderADay(const TimeUnit& unit) { return unit.months == 0 && unit.microseconds < kMicrosecondsPerDay; }

NodePtr BindTrunc(Call& call) {
  call.Want(0, kDate);
  const TimeUnit& unit = UnitAt(call, 1);
  if (unit.months == 0 && unit.name != "week")
    FailAt(call[1]->offset(), "trunc goes down to weeks; date_trunc has the smaller units");
  return call.Apply(kDate, [&unit](Arguments arguments) { return TruncateDate(arguments[0].whole(), unit); });
}

NodePtr BindDateTrunc(Call& call) {
  const TimeUnit& unit = UnitAt(call, 0);
  call.WantTimestamp(1, true);
  return call.Apply(kTimestamp, [&unit, zone = call.zone()](Arguments arguments) {
    const Decimal local = zone.ToLocal(arguments[1].exact());
    if (!IsUnderADay(unit))
      return InstantOf(Decimal(Int128{TruncateDate(Clock::At(local).days, unit)} * kSecondsPerDay), zone);
    return arguments[1].exact() - local + Decimal::Divide(local, unit.seconds(), 0, Rounding::kFloor) * unit.seconds();
  });
}

NodePtr BindTimestampAdd(Call& call) {
  const TimeUnit& unit = UnitAt(call, 0);
  const bool zoned = call.type(2).id != TypeId::kTimestamp || call.type(2).zoned;
  call.Want(1, kBigint);
  call.WantTimestamp(2, zoned);
  return call.Apply(call.type(2), [&unit, zone = zoned ? call.zone() : TimeZone()](Arguments arguments) {
    const int64_t count = arguments[1].whole();
    if (IsUnderADay(unit)) return arguments[2].exact() + Decimal(count) * unit.seconds();
    return ShiftInstant(arguments[2].exact(), CheckedDate(count) * unit.months,
                        count * (unit.microseconds / kMicrosecondsPerDay), Decimal(), zone);
  });
}

/// Counts the whole months between two times. A month is complete when its day and time of day come round again.
int64_t WholeMonths(const Decimal& from, const Decimal& to) {
  if (to < from) return -WholeMonths(to, from);
  const auto month_and_rest = [](const Decimal& local) {
    Clock clock = Clock::At(local);
    const CivilDate date = CivilDate::FromDays(std::exchange(clock.days, 0));
    clock.days = date.day;
    return std::pair(date.year * 12 + date.month, clock.ToSeconds());
  };
  const auto [first, first_rest] = month_and_rest(from);
  const auto [last, last_rest] = month_and_rest(to);
  return last - first - static_cast<int64_t>(last_rest < first_rest);
}

NodePtr BindTimestampDiff(Call& call) {
  const TimeUnit& unit = UnitAt(call, 0);
  for (const size_t index : {1, 2}) call.WantTimestamp(index, false);
  const NodePtr count = call.Apply(kNumber, [&unit](Arguments arguments) {
    if (unit.months != 0) return Decimal(WholeMonths(arguments[1].exact(), arguments[2].exact()) / unit.months);
    return Decimal::Divide(arguments[2].exact() - arguments[1].exact(), unit.seconds(), 0, Rounding::kTowardZero);
  });
  return call.binding().Cast(count, kBigint);
}

int64_t LastDay(int64_t days) {
  const CivilDate date = CivilDate::FromDays(days);
  return days + DaysInMonth(date.year, date.month) - date.day;
}

NodePtr BindMonthsBetween(Call& call) {
  for (const size_t index : {0, 1}) call.WantTimestamp(index, false);
  if (call.size() == 3) call.Want(2, kBoolean);
  return call.Apply(kDouble, [](Arguments arguments) {
    const Clock a = Clock::At(arguments[0].exact());
    const Clock b = Clock::At(arguments[1].exact());
    const CivilDate x = CivilDate::FromDays(a.days);
    const CivilDate y = CivilDate::FromDays(b.days);
    auto months = static_cast<double>((x.year - y.year) * 12 + x.month - y.month);
    if (x.day == y.day || (a.days == LastDay(a.days) && b.days == LastDay(b.days))) return months;
    // Spark takes every month to have 31 days, and keeps eight places unless told not to.
    months += static_cast<double>((x.day - y.day) * kSecondsPerDay + a.seconds - b.seconds) / (31 * kSecondsPerDay);
    return arguments.size() == 3 && arguments[2].whole() == 0 ? months : std::floor(months * 1e8 + 0.5) / 1e8;
  });
}

Function ZoneShift(std::string_view name, Decimal (*shift)(const Decimal&, const TimeZone&)) {
  return {name, 2, 2, [shift](Call& call) {
            call.WantTimestamp(0, true);
            const std::string written = call.ConstantText(1);
            const std::optional<TimeZone> zone = ReadZone(written);
            if (!zone)
              FailAt(call[1]->offset(),
                     "no time zone \"{}\"; give a name such as Europe/Berlin or an offset such as +05:30", written);
            return call.Apply(call.type(0),
                              [shift, zone](Arguments arguments) { return shift(arguments[0].exact(), *zone); });
          }};
}

}  // namespace

Functions DateShiftFunctions() {
  return {
      Plain("date_add,dateadd", {kDate, kInt}, kDate,
            [](Arguments a) { return CheckedDate(a[0].whole() + a[1].whole()); }),
      Plain("date_sub", {kDate, kInt}, kDate, [](Arguments a) { return CheckedDate(a[0].whole() - a[1].whole()); }),
      Plain("datediff,date_diff", {kDate, kDate}, kInt,
            [](Arguments a) { return CheckedDate(a[0].whole() - a[1].whole()); }),
      Plain("add_months", {kDate, kInt}, kDate, [](Arguments a) { return AddMonths(a[0].whole(), a[1].whole()); }),
      Plain("last_day", {kDate}, kDate, [](Arguments a) { return CheckedDate(LastDay(a[0].whole())); }),
      {"months_between", 2, 3, BindMonthsBetween},
      {"trunc", 2, 2, BindTrunc},
      {"date_trunc", 2, 2, BindDateTrunc},
      {"timestampadd", 3, 3, BindTimestampAdd},
      {"timestampdiff", 3, 3, BindTimestampDiff},
      ZoneShift("from_utc_timestamp",
                [](const Decimal& instant, const TimeZone& zone) { return zone.ToLocal(instant); }),
      ZoneShift("to_utc_timestamp", InstantOf),
  };
}

}  // namespace tieout::expr
