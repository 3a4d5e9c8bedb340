#include "expr/functions/date_pattern.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/take.h"
#include "base/text.h"
#include "expr/clock.h"
#include "expr/fault.h"

namespace tieout::expr {
namespace {

using Part = DatePattern::Part;
using Names = std::span<const std::string_view>;

constexpr auto kMonthNames =
    std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July", "August",
                                     "September", "October", "November", "December"});
constexpr auto kDayNames =
    std::to_array<std::string_view>({"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"});
constexpr auto kHalfNames = std::to_array<std::string_view>({"AM", "PM"});

/// These are the pattern letters, and the most times that each may repeat.
constexpr std::string_view kLetters = "yMdDEHhmsSaXZ";
constexpr std::array<size_t, kLetters.size()> kLongestRuns = {6, 4, 2, 3, 4, 2, 2, 2, 2, 9, 1, 3, 3};

/// Holds the number for each pattern letter. Fields that are written as names, such as months, count from 1.
class Fields {
 public:
  std::optional<int64_t>& operator[](char letter) { return numbers_[kLetters.find(letter)]; }

 private:
  std::array<std::optional<int64_t>, kLetters.size()> numbers_;
};

Names NamesFor(const Part& part) {
  if (part.letter == 'M' && part.count >= 3) return kMonthNames;
  if (part.letter == 'E') return kDayNames;
  return part.letter == 'a' ? Names(kHalfNames) : Names();
}

std::string_view AsWritten(std::string_view name, const Part& part) {
  return part.count == 4 ? name : name.substr(0, 3);
}
bool IsOffset(const Part& part) { return part.letter == 'X' || part.letter == 'Z'; }

std::string WriteOffset(const Part& part, int64_t seconds) {
  if (part.letter == 'X' && seconds == 0) return "Z";
  const int64_t minutes = std::abs(seconds) / 60;
  std::string hours = fmt::format("{}{:02}", seconds < 0 ? '-' : '+', minutes / 60);
  if (part.letter == 'X' && part.count == 1 && minutes % 60 == 0) return hours;
  return fmt::format("{}{}{:02}", hours, part.letter == 'X' && part.count == 3 ? ":" : "", minutes % 60);
}

std::optional<int64_t> TakeField(const Part& part, std::string_view& text) {
  const Names names = NamesFor(part);
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string_view name = AsWritten(names[i], part);
    if (!EqualsIgnoringAsciiCase(text.substr(0, name.size()), name)) continue;
    text.remove_prefix(name.size());
    return i + 1;
  }
  if (!names.empty()) return std::nullopt;
  if (part.letter == 'S') {
    const size_t before = text.size();
    const std::optional<int64_t> digits = TakeNumber(text, 1, part.count);
    return digits
               ? std::optional(*digits * static_cast<int64_t>(PowerOfTen(9 - static_cast<int>(before - text.size()))))
               : std::nullopt;
  }
  if (part.letter != 'y') return TakeNumber(text, part.count, part.letter == 'D' ? 3 : 2);
  if (part.count != 2) return TakeNumber(text, part.count, std::max<size_t>(part.count, 4));
  const std::optional<int64_t> in_century = TakeNumber(text, 2, 2);
  return in_century ? std::optional(2000 + *in_century) : std::nullopt;
}

std::optional<Decimal> Assemble(Fields fields) {
  const CivilDate date{.year = fields['y'].value_or(1970),
                       .month = static_cast<int>(fields['M'].value_or(1)),
                       .day = static_cast<int>(fields['d'].value_or(1))};
  if (!date.exists()) return std::nullopt;
  int64_t days = date.ToDays();
  if (fields['D']) {
    const int64_t by_ordinal = CivilDate{.year = date.year}.ToDays() + *fields['D'] - 1;
    if (CivilDate::FromDays(by_ordinal).year != date.year || (fields['d'] && by_ordinal != days)) return std::nullopt;
    days = by_ordinal;
  }
  const int64_t on_dial = fields['h'].value_or(12);
  const int64_t hour = fields['H'].value_or(on_dial % 12 + (fields['a'] == 2 ? 12 : 0));
  const int64_t minute = fields['m'].value_or(0);
  const int64_t second = fields['s'].value_or(0);
  if (on_dial < 1 || on_dial > 12 || hour > 23 || minute > 59 || second > 59) return std::nullopt;
  return Clock{.days = days,
               .seconds = hour * 3600 + minute * 60 + second,
               .fraction = Decimal(fields['S'].value_or(0) / 1000, -6)}
      .ToSeconds();
}

}  // namespace

DatePattern::DatePattern(std::string_view text, size_t offset) : text_(text) {
  while (!text.empty()) {
    const char c = text[0];
    size_t length = std::min(text.find_first_not_of(c), text.size());
    if (c == '\'') {
      length = text.find('\'', 1) + 1;
      if (length == 0) FailAt(offset, "a quote in the pattern is not closed");
      parts_.push_back({.text = length == 2 ? "'" : std::string(text.substr(1, length - 2))});
    } else if ((AsciiLower(c) < 'a' || AsciiLower(c) > 'z') && c != '[' && c != ']') {
      parts_.push_back({.text = std::string(length, c)});
    } else if (kLetters.find(c) != std::string_view::npos && length <= kLongestRuns[kLetters.find(c)]) {
      parts_.push_back({.letter = c, .count = length});
    } else {
      FailAt(offset,
             "a pattern cannot have \"{}\"; its letters are those of yyyy-MM-dd HH:mm:ss.SSS and D, E, h, a, X and Z, "
             "and other text goes in single quotes",
             text.substr(0, length));
    }
    text.remove_prefix(length);
  }
}

std::optional<WrittenTimestamp> DatePattern::Read(std::string_view text) const {
  Fields fields;
  std::optional<TimeZone> zone;
  for (const Part& part : parts_) {
    bool found = false;
    if (part.letter == '\0') {
      found = TakePrefix(text, part.text);
    } else if (IsOffset(part)) {
      const std::string_view written = text.substr(0, text.find_first_not_of("Z+-:0123456789"));
      text.remove_prefix(written.size());
      found = (zone = ReadZone(written)).has_value();
    } else {
      found = (fields[part.letter] = TakeField(part, text)).has_value();
    }
    if (!found) return std::nullopt;
  }
  const std::optional<Decimal> local = text.empty() ? Assemble(fields) : std::nullopt;
  return local ? std::optional(WrittenTimestamp{.local = *local, .zone = zone}) : std::nullopt;
}

std::string DatePattern::Write(const Decimal& instant, const TimeZone& zone) const {
  const Decimal local = zone.ToLocal(instant);
  const Clock clock = Clock::At(local);
  const CivilDate date = CivilDate::FromDays(clock.days);
  const int64_t hour = clock.seconds / 3600;
  Fields fields;
  fields['y'] = date.year;
  fields['M'] = date.month;
  fields['d'] = date.day;
  fields['D'] = clock.days - CivilDate{.year = date.year}.ToDays() + 1;
  fields['E'] = WeekdayOf(clock.days) + 1;
  fields['H'] = hour;
  fields['h'] = (hour + 11) % 12 + 1;
  fields['a'] = hour / 12 + 1;
  fields['m'] = clock.seconds / 60 % 60;
  fields['s'] = clock.seconds % 60;

  std::string text;
  for (const Part& part : parts_) {
    if (part.letter == '\0') {
      text += part.text;
    } else if (IsOffset(part)) {
      text += WriteOffset(part, *WholeSeconds(local - instant));
    } else if (const Names names = NamesFor(part); !names.empty()) {
      text += AsWritten(names[static_cast<size_t>(*fields[part.letter] - 1)], part);
    } else {
      if (part.letter == 'S') fields['S'] = WholeSeconds(clock.fraction.TimesPowerOfTen(static_cast<int>(part.count)));
      const int64_t number = *fields[part.letter];
      text += fmt::format("{:0{}}", part.letter == 'y' && part.count == 2 ? number % 100 : number, part.count);
    }
  }
  return text;
}

}  // namespace tieout::expr
