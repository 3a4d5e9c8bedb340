#include "expr/spelling.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/take.h"
#include "base/text.h"
#include "expr/clock.h"
#include "expr/sql_types.h"
#include "values/calendar.h"
#include "values/floats.h"

namespace tieout::expr {
namespace {

/// Removes spaces and control characters from both ends.
std::string_view Stripped(std::string_view text) {
  const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Takes `yyyy[-m[-d]]` from the start of the text. More text may follow only a complete date.
std::optional<int64_t> TakeDate(std::string_view& text, size_t most_year_digits) {
  const bool negative = TakePrefix(text, "-");
  if (!negative) TakePrefix(text, "+");
  const std::optional<int64_t> year = TakeNumber(text, 4, most_year_digits);
  if (!year) return std::nullopt;
  CivilDate date{.year = negative ? -*year : *year};
  for (int* part : {&date.month, &date.day}) {
    if (text.empty()) break;
    const std::optional<int64_t> number = TakePrefix(text, "-") ? TakeNumber(text, 1, 2) : std::nullopt;
    if (!number) return std::nullopt;
    *part = static_cast<int>(*number);
  }
  if (!date.exists() || !(text.empty() || TakePrefix(text, " ") || TakePrefix(text, "T"))) return std::nullopt;
  return date.ToDays();
}

std::string PlainDigits(const Decimal& number) {
  return (number.exponent() > 0 ? number.Rounded(0, Rounding::kTowardZero) : number).ToString();
}

/// Prints a float as Java does: always with a point, and with an exponent outside 0.001 to 10 million.
std::string SpellFloat(double real, size_t width) {
  if (real == 0) return std::signbit(real) ? "-0.0" : "0.0";
  Decimal number = Float{.value = real, .width = width}.Shortest().Normalized();
  if (!number.is_finite()) return number.ToString();
  const int power = number.digits() + number.exponent() - 1;
  const bool plain = power >= -3 && power < 7;
  if (!plain) number = number.TimesPowerOfTen(-power);
  if (number.exponent() >= 0) number = number.Rounded(1, Rounding::kTowardZero);
  return plain ? number.ToString() : fmt::format("{}E{}", number.ToString(), power);
}

std::string SpellDuration(const Type& type, const Decimal& seconds) {
  Clock length = Clock::At(seconds.Abs());
  const std::string days = fmt::format("{}{}", seconds.sign() < 0 ? "-" : "", std::exchange(length.days, 0));
  if (type.precision == kSecondsPerDay) return fmt::format("INTERVAL '{}' DAY", days);
  return fmt::format("INTERVAL '{} {}' DAY TO SECOND", days, PrintClock(length.ToSeconds()));
}

}  // namespace

std::optional<int64_t> ReadInteger(std::string_view text) {
  text = Stripped(text);
  if (TakePrefix(text, "+") && text.starts_with('-')) return std::nullopt;
  int64_t whole = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(whole) : std::nullopt;
}

std::optional<Decimal> ReadNumber(std::string_view text) { return Decimal::Parse(Stripped(text)); }

std::optional<double> ReadFloat(std::string_view text, size_t width) {
  text = Stripped(text);
  const bool has_suffix = text.size() > 1 && (AsciiLower(text.back()) == 'd' || AsciiLower(text.back()) == 'f');
  if (has_suffix && IsDigit(text[text.size() - 2])) text.remove_suffix(1);
  const std::optional<Decimal> number = Decimal::Parse(text);
  if (!number) return std::nullopt;
  return std::copysign(Float::Nearest(*number, width).value, text.starts_with('-') ? -1.0 : 1.0);
}

std::optional<bool> ReadBoolean(std::string_view text) {
  const auto is_written = [word = Stripped(text)](std::string_view known) {
    return EqualsIgnoringAsciiCase(word, known);
  };
  if (std::ranges::any_of(std::array{"true", "t", "1", "yes", "y"}, is_written)) return true;
  if (std::ranges::any_of(std::array{"false", "f", "0", "no", "n"}, is_written)) return false;
  return std::nullopt;
}

std::optional<int64_t> ReadDate(std::string_view text) {
  text = Stripped(text);
  const std::optional<int64_t> days = TakeDate(text, 7);
  return days && *days == static_cast<int32_t>(*days) ? days : std::nullopt;
}

bool ReadPlainNumber(std::string_view text, Int128& scaled) {
  const bool negative = TakePrefix(text, "-");
  if (text.empty() || text.size() > kPlainPlaces) return false;
  int64_t digits = 0;
  size_t point = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (IsDigit(text[at])) {
      digits = digits * 10 + (text[at] - '0');
    } else if (text[at] != '.' || at == 0 || std::exchange(point, at) != 0) {
      return false;
    }
  }
  const size_t places = point == 0 ? 0 : text.size() - point - 1;
  scaled = (negative ? -digits : digits) * PowerOfTen(kPlainPlaces - static_cast<int>(places));
  return true;
}

bool ReadPlainDate(std::string_view text, Int128& days) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return false;
  bool has_digits = true;
  const auto pair = [&](size_t at) {
    has_digits &= IsDigit(text[at]) && IsDigit(text[at + 1]);
    return (text[at] - '0') * 10 + text[at + 1] - '0';
  };
  const CivilDate date{.year = pair(0) * 100 + pair(2), .month = pair(5), .day = pair(8)};
  if (!has_digits || !date.exists()) return false;
  days = date.ToDays();
  return true;
}

std::optional<WrittenTimestamp> ReadTimestamp(std::string_view text) {
  text = Stripped(text);
  const std::optional<int64_t> days = TakeDate(text, 6);
  if (!days) return std::nullopt;
  int64_t seconds = *days * kSecondsPerDay;
  for (const int unit : {3600, 60, 1}) {
    if (text.empty() || (unit != 3600 && !TakePrefix(text, ":"))) break;
    const std::optional<int64_t> amount = TakeNumber(text, 1, 2);
    if (!amount || *amount > (unit == 3600 ? 23 : 59)) return std::nullopt;
    seconds += *amount * unit;
    if (unit != 1 && text.starts_with('.')) return std::nullopt;
  }
  WrittenTimestamp written{.local = Decimal(seconds), .zone = std::nullopt};
  if (text.starts_with('.')) {
    const size_t length = std::min(text.find_first_not_of("0123456789", 1), text.size());
    written.local = written.local + Decimal::Parse(text.substr(0, length)).value_or(Decimal());
    text.remove_prefix(length);
  }
  if (text.empty()) return written;
  written.zone = ReadZone(Stripped(text));
  return written.zone ? std::optional(std::move(written)) : std::nullopt;
}

std::optional<TimeZone> ReadZone(std::string_view text) {
  if (text.size() > 3 && !TakePrefix(text, "UTC")) TakePrefix(text, "GMT");
  std::string name(text);
  const bool is_offset = name.starts_with('+') || name.starts_with('-');
  if (is_offset && (name.size() == 2 || (name.size() > 2 && name[2] == ':'))) name.insert(1, "0");
  // Refusing an unknown name searches for the closest one, which is too slow to do for every stray word in a column.
  const bool may_be_name = name.find('/') != std::string::npos || (name.size() == 3 && name.ends_with('T'));
  if (!ParseUtcOffset(name) && !may_be_name) return std::nullopt;
  try {
    return TimeZone::Named(name);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string Spell(const Type& type, const Scalar& value, const TimeZone& zone) {
  switch (type.id) {
    case TypeId::kBoolean: return value.whole() != 0 ? "true" : "false";
    case TypeId::kInteger: return fmt::to_string(value.whole());
    case TypeId::kDecimal: return PlainDigits(value.exact());
    case TypeId::kFloat: return SpellFloat(value.real(), type.width);
    case TypeId::kDate: return PrintDate(value.whole());
    case TypeId::kTimestamp: return PrintTimestamp(type.zoned ? zone.ToLocal(value.exact()) : value.exact());
    case TypeId::kTime: return PrintClock(value.exact());
    case TypeId::kDuration: return SpellDuration(type, value.exact());
    case TypeId::kInterval:
      return fmt::format("INTERVAL '{}{}-{}' YEAR TO MONTH", value.whole() < 0 ? "-" : "", std::abs(value.whole()) / 12,
                         std::abs(value.whole()) % 12);
    default: return std::string(value.text());
  }
}

}  // namespace tieout::expr
