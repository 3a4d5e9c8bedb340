#include "values/calendar.h"

#include <fmt/format.h>

#include <array>
#include <limits>
#include <utility>

#include "base/take.h"
#include "base/text.h"

namespace tieout {
namespace {

// The calendar repeats every 400 years. Counting from 1 March puts the leap day last.
constexpr int64_t kDaysPerEra = 146'097;
constexpr int64_t kDaysFromMarchOfYearZeroToEpoch = 719'468;

/// Takes `H:MM[:SS[.fraction]]` from the start of the text, and returns it in seconds added to `base`.
std::optional<Decimal> TakeClock(std::string_view& text, int64_t base, int64_t most_hours) {
  const std::optional<int64_t> hours = TakeNumber(text, 1, most_hours > 99 ? 12 : 2);
  if (!hours || *hours > most_hours || !TakePrefix(text, ":")) return std::nullopt;
  const std::optional<int64_t> minutes = TakeNumber(text, 2, 2);
  if (!minutes || *minutes > 59) return std::nullopt;
  const int64_t whole_minutes = base + *hours * 3600 + *minutes * 60;
  if (!TakePrefix(text, ":")) return Decimal(whole_minutes);
  const std::optional<int64_t> seconds = TakeNumber(text, 2, 2);
  if (!seconds || *seconds > 59) return std::nullopt;
  if (!text.starts_with('.')) return Decimal(whole_minutes + *seconds);
  size_t length = 1;
  while (length < text.size() && IsDigit(text[length])) ++length;
  const std::optional<Decimal> fraction = Decimal::Parse(text.substr(0, length));
  if (!fraction) return std::nullopt;
  text.remove_prefix(length);
  return Decimal(whole_minutes + *seconds) + *fraction;
}

std::optional<Decimal> ParseIsoDuration(std::string_view text) {
  static constexpr std::array<std::pair<char, int64_t>, 5> kUnits = {
      {{'W', 7 * kSecondsPerDay}, {'D', kSecondsPerDay}, {'H', 3600}, {'M', 60}, {'S', 1}}};
  std::optional<Decimal> total;
  bool in_time = false;
  for (const auto& [letter, seconds] : kUnits) {
    if (letter == 'H') in_time = TakePrefix(text, "T");
    const size_t end = text.find_first_not_of("0123456789.");
    if (end == std::string_view::npos || text[end] != letter || in_time != (seconds < kSecondsPerDay)) continue;
    const std::optional<Decimal> amount = Decimal::Parse(text.substr(0, end));
    if (!amount) return std::nullopt;
    total = total.value_or(Decimal()) + *amount * Decimal(seconds);
    text.remove_prefix(end + 1);
  }
  return text.empty() ? total : std::nullopt;
}

std::string PrintFraction(const Decimal& seconds) {
  const Decimal fraction = (seconds - seconds.Rounded(0, Rounding::kFloor)).Normalized();
  return fraction.sign() == 0 ? "" : (fraction + Decimal(1)).ToString().substr(1);
}

std::string PrintWholeClock(int64_t seconds) {
  return fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

}  // namespace

int DaysInMonth(int64_t year, int month) {
  static constexpr std::array kDays = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  const bool leap = month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  return kDays[static_cast<size_t>(month - 1)] + static_cast<int>(leap);
}

CivilDate CivilDate::FromDays(int64_t days_since_epoch) {
  const int64_t days = days_since_epoch + kDaysFromMarchOfYearZeroToEpoch;
  const int64_t era = FloorDivide(days, kDaysPerEra);
  int64_t day = days - era * kDaysPerEra;
  // The last century of an era and the last year of four are a day longer than the others.
  const int64_t century = std::min<int64_t>(day / 36'524, 3);
  day -= century * 36'524;
  const int64_t leap_cycle = day / 1'461;
  day -= leap_cycle * 1'461;
  const int64_t year = std::min<int64_t>(day / 365, 3);
  day -= year * 365;
  const int64_t months_after_march = (5 * day + 2) / 153;
  return {.year = era * 400 + century * 100 + leap_cycle * 4 + year + static_cast<int64_t>(months_after_march >= 10),
          .month = static_cast<int>((months_after_march + 2) % 12 + 1),
          .day = static_cast<int>(day - (153 * months_after_march + 2) / 5 + 1)};
}

int64_t CivilDate::ToDays() const {
  const int64_t years = year - static_cast<int64_t>(month <= 2);
  const int64_t leap_days = FloorDivide(years, 4) - FloorDivide(years, 100) + FloorDivide(years, 400);
  const int64_t months_after_march = (month + 9) % 12;
  return years * 365 + leap_days + (153 * months_after_march + 2) / 5 + day - 1 - kDaysFromMarchOfYearZeroToEpoch;
}

bool CivilDate::exists() const { return month >= 1 && month <= 12 && day >= 1 && day <= DaysInMonth(year, month); }

std::optional<int64_t> WholeSeconds(const Decimal& seconds) {
  const std::optional<Int128> whole = seconds.Rounded(0, Rounding::kFloor).Scaled(0);
  if (!whole || *whole != static_cast<int64_t>(*whole)) return std::nullopt;
  return static_cast<int64_t>(*whole);
}

std::optional<ParsedTimestamp> ParseTimestamp(std::string_view text) {
  // PostgreSQL counts the years before 1 back from 1 BC, which is the year 0 in ISO 8601.
  const bool is_bc = text.ends_with(" BC") && IsDigit(text[0]);
  text.remove_suffix(is_bc ? 3 : 0);
  const bool before_year_zero = TakePrefix(text, "-");
  if (!before_year_zero) TakePrefix(text, "+");
  const std::optional<int64_t> year = TakeNumber(text, 4, 9);
  if (!year || !TakePrefix(text, "-")) return std::nullopt;
  const std::optional<int64_t> month = TakeNumber(text, 2, 2);
  if (!month || !TakePrefix(text, "-")) return std::nullopt;
  const std::optional<int64_t> day = TakeNumber(text, 2, 2);
  if (!day) return std::nullopt;
  const CivilDate date{.year = is_bc ? 1 - *year : (before_year_zero ? -*year : *year),
                       .month = static_cast<int>(*month),
                       .day = static_cast<int>(*day)};
  if (!date.exists()) return std::nullopt;
  const int64_t midnight = date.ToDays() * kSecondsPerDay;
  if (text.empty()) return ParsedTimestamp{.seconds = Decimal(midnight)};

  if (!TakePrefix(text, " ") && !TakePrefix(text, "T") && !TakePrefix(text, "t")) return std::nullopt;
  std::optional<Decimal> seconds = TakeClock(text, midnight, 23);
  if (!seconds) return std::nullopt;
  if (text.empty()) return ParsedTimestamp{.seconds = std::move(*seconds), .has_time = true};

  TakePrefix(text, " ");
  const std::optional<int> offset = ParseUtcOffset(text);
  if (!offset) return std::nullopt;
  return ParsedTimestamp{.seconds = *seconds + Decimal(-*offset), .has_time = true, .has_zone = true};
}

std::optional<int> ParseUtcOffset(std::string_view text) {
  if (text == "Z" || text == "z" || text == "UTC" || text == "GMT") return 0;
  const bool west = TakePrefix(text, "-");
  if (!west && !TakePrefix(text, "+")) return std::nullopt;
  int64_t offset = 0;
  for (const int unit : {3600, 60, 1}) {
    if (unit != 3600 && text.empty()) break;
    if (unit != 3600) TakePrefix(text, ":");
    const std::optional<int64_t> amount = TakeNumber(text, 2, 2);
    if (!amount || *amount > (unit == 3600 ? 23 : 59)) return std::nullopt;
    offset += *amount * unit;
  }
  if (!text.empty()) return std::nullopt;
  return static_cast<int>(west ? -offset : offset);
}

std::optional<Decimal> ParseTimeOfDay(std::string_view text) {
  std::optional<Decimal> seconds = TakeClock(text, 0, 24);
  if (!seconds || text.empty()) return seconds;
  if (!TakePrefix(text, " ")) TakePrefix(text, "\u202F");
  const bool is_pm = EqualsIgnoringAsciiCase(text, "pm");
  const Decimal noon(kSecondsPerDay / 2);
  if ((!is_pm && !EqualsIgnoringAsciiCase(text, "am")) || *seconds < Decimal(3600) || *seconds >= Decimal(13 * 3600))
    return std::nullopt;
  if (*seconds >= noon) seconds = *seconds - noon;
  return is_pm ? *seconds + noon : *seconds;
}

std::optional<Decimal> ParseDuration(std::string_view text) {
  const bool negative = TakePrefix(text, "-");
  const Decimal sign(negative ? -1 : 1);
  if (TakePrefix(text, "P")) {
    const std::optional<Decimal> seconds = ParseIsoDuration(text);
    return seconds ? std::optional(*seconds * sign) : std::nullopt;
  }
  std::string_view rest = text;
  const std::optional<int64_t> days = TakeNumber(rest, 1, 12);
  if (!days || !rest.starts_with(" day")) {
    const std::optional<Decimal> seconds = TakeClock(text, 0, std::numeric_limits<int64_t>::max());
    return seconds && text.empty() ? std::optional(*seconds * sign) : std::nullopt;
  }
  rest.remove_prefix(4);
  TakePrefix(rest, "s");
  // Python, pandas and PostgreSQL all give the days a sign of their own: "-1 day, 23:00:00" is an hour back.
  Decimal whole_days = Decimal(Int128{*days} * kSecondsPerDay) * sign;
  if (rest.empty()) return whole_days;
  TakePrefix(rest, ",");
  if (!TakePrefix(rest, " ")) return std::nullopt;
  const bool clock_negative = TakePrefix(rest, "-");
  if (!clock_negative) TakePrefix(rest, "+");
  const std::optional<Decimal> clock = TakeClock(rest, 0, std::numeric_limits<int64_t>::max());
  if (!clock || !rest.empty()) return std::nullopt;
  return clock_negative ? whole_days - *clock : whole_days + *clock;
}

std::string PrintDate(int64_t days_since_epoch) {
  const CivilDate date = CivilDate::FromDays(days_since_epoch);
  return fmt::format("{}{:04}-{:02}-{:02}", date.year < 0 ? "-" : "", std::abs(date.year), date.month, date.day);
}

std::string PrintTimestamp(const Decimal& seconds) {
  const std::optional<int64_t> whole = WholeSeconds(seconds);
  if (!whole) return seconds.ToString();
  const int64_t time_of_day = (*whole % kSecondsPerDay + kSecondsPerDay) % kSecondsPerDay;
  return fmt::format("{} {}{}", PrintDate(FloorDivide(*whole, kSecondsPerDay)), PrintWholeClock(time_of_day),
                     PrintFraction(seconds));
}

std::string PrintClock(const Decimal& seconds) {
  const Decimal length = seconds.Abs();
  const std::optional<int64_t> whole = WholeSeconds(length);
  if (!whole) return seconds.ToString();
  return fmt::format("{}{}{}", seconds.sign() < 0 ? "-" : "", PrintWholeClock(*whole), PrintFraction(length));
}

}  // namespace tieout
