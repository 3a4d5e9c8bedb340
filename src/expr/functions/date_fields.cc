#include <algorithm>
#include <array>

#include "base/text.h"
#include "expr/clock.h"
#include "expr/function_table.h"

namespace tieout::expr {
namespace {

int64_t DayOfYear(int64_t days) { return days - CivilDate{.year = CivilDate::FromDays(days).year}.ToDays() + 1; }
/// An ISO week belongs to the year of its Thursday.
int64_t ThursdayOf(int64_t days) { return days - WeekdayOf(days) + 3; }

Function OfDate(std::string_view names, int64_t (*field)(int64_t days)) {
  return Plain(names, {kDate}, kInt, [field](Arguments arguments) { return field(arguments[0].whole()); });
}

Function OfClock(std::string_view names, const Type& result, Scalar (*field)(const Clock&)) {
  return {names, 1, 1, [=](Call& call) {
            if (call.type(0).id != TypeId::kTime) call.WantTimestamp(0, false);
            return call.Apply(result, [field](Arguments arguments) { return field(Clock::At(arguments[0].exact())); });
          }};
}

Scalar SecondWithFraction(const Clock& clock) {
  return (Decimal(clock.seconds % 60) + clock.fraction).Rounded(6, Rounding::kFloor);
}

/// Maps a list of synonyms to the one name that the code uses for them.
struct Synonyms {
  std::string_view words;
  std::string_view meaning;
};

constexpr auto kFields = std::to_array<Synonyms>({
    {"year,y,years,yr,yrs", "year"},
    {"yearofweek", "year of week"},
    {"quarter,qtr", "quarter"},
    {"month,mon,mons,months", "month"},
    {"week,w,weeks", "weekofyear"},
    {"day,d,days", "day"},
    {"dayofweek,dow", "dayofweek"},
    {"dayofweek_iso,dow_iso", "iso day of week"},
    {"doy", "dayofyear"},
    {"hour,h,hours,hr,hrs", "hour"},
    {"minute,m,min,mins,minutes", "minute"},
    {"second,s,sec,seconds,secs", "second with fraction"},
});

NodePtr BindExtract(Call& call) {
  const std::string written = AsciiLower(call.ConstantText(0));
  std::vector<std::string> names;
  for (const Synonyms& field : kFields) {
    const std::vector<std::string> words = Split(field.words, ',');
    if (std::ranges::count(words, written) > 0) return call.Invoke(field.meaning, {call[1]});
    names.push_back(words[0]);
  }
  FailAt(call[0]->offset(), "no field \"{}\"; {}", written, Suggest(written, names));
}

NodePtr BindMakeDate(Call& call) {
  call.WantAll(kInt);
  return call.Apply(kDate, [](Arguments arguments) {
    const CivilDate date{.year = arguments[0].whole(),
                         .month = static_cast<int>(arguments[1].whole()),
                         .day = static_cast<int>(arguments[2].whole())};
    if (!date.exists()) RejectValue(fmt::format("{}-{}-{}", date.year, date.month, date.day), "is not a date");
    return CheckedDate(date.ToDays());
  });
}

NodePtr Now(const Call& call) { return call.Literal(kTimestamp, Decimal(call.binding().now, -6)); }

/// `scale` is 0 for seconds, 3 for milliseconds and 6 for microseconds.
Function SinceEpoch(std::string_view name, int scale) {
  return {name, 1, 1, [scale](Call& call) {
            call.WantTimestamp(0, true);
            const NodePtr count = call.Apply(kNumber, [scale](Arguments arguments) {
              return arguments[0].exact().TimesPowerOfTen(scale).Rounded(0, Rounding::kFloor);
            });
            return call.binding().Cast(count, kBigint);
          }};
}

Function FromEpoch(std::string_view name, int scale) {
  return {name, 1, 1, [scale](Call& call) {
            call.Want(0, kNumber);
            const NodePtr seconds = call.Apply(
                kNumber, [scale](Arguments arguments) { return arguments[0].exact().TimesPowerOfTen(-scale); });
            return call.binding().Cast(seconds, kTimestamp);
          }};
}

}  // namespace

Functions DateFieldFunctions() {
  return {
      {"current_timestamp,now", 0, 0, Now},
      {"current_date,curdate", 0, 0, [](Call& call) { return call.binding().Cast(Now(call), kDate); }},
      OfDate("year", [](int64_t days) { return CivilDate::FromDays(days).year; }),
      OfDate("quarter", [](int64_t days) -> int64_t { return (CivilDate::FromDays(days).month + 2) / 3; }),
      OfDate("month", [](int64_t days) -> int64_t { return CivilDate::FromDays(days).month; }),
      OfDate("day,dayofmonth", [](int64_t days) -> int64_t { return CivilDate::FromDays(days).day; }),
      OfDate("dayofyear", DayOfYear),
      OfDate("weekday", WeekdayOf),
      OfDate("dayofweek", [](int64_t days) { return WeekdayOf(days + 1) + 1; }),
      OfDate("iso day of week", [](int64_t days) { return WeekdayOf(days) + 1; }),
      OfDate("weekofyear", [](int64_t days) { return (DayOfYear(ThursdayOf(days)) + 6) / 7; }),
      OfDate("year of week", [](int64_t days) { return CivilDate::FromDays(ThursdayOf(days)).year; }),
      OfClock("hour", kInt, [](const Clock& clock) -> Scalar { return clock.seconds / 3600; }),
      OfClock("minute", kInt, [](const Clock& clock) -> Scalar { return clock.seconds / 60 % 60; }),
      OfClock("second", kInt, [](const Clock& clock) -> Scalar { return clock.seconds % 60; }),
      OfClock("second with fraction", Type::FixedDecimal(8, 6), SecondWithFraction),
      {"extract,date_part,datepart", 2, 2, BindExtract},
      {"make_date", 3, 3, BindMakeDate},
      OfDate("unix_date", [](int64_t days) { return days; }),
      Plain("date_from_unix_date", {kInt}, kDate, [](Arguments arguments) { return arguments[0]; }),
      SinceEpoch("unix_seconds", 0),
      SinceEpoch("unix_millis", 3),
      SinceEpoch("unix_micros", 6),
      FromEpoch("timestamp_seconds", 0),
      FromEpoch("timestamp_millis", 3),
      FromEpoch("timestamp_micros", 6),
  };
}

}  // namespace tieout::expr
