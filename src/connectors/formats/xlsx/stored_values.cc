#include "connectors/formats/xlsx/stored_values.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "values/calendar.h"
#include "values/floats.h"

namespace tieout {
namespace {

// These are day 0 of each date system, in days since 1970. The 1900 system wrongly treats 1900 as a leap year, so its
// first 59 days are off by one.
constexpr int64_t kEpochOf1900 = -25'569;
constexpr int64_t kEpochOf1904 = -24'107;
constexpr int64_t kFalseLeapDay = 60;
// These are 0001-01-01 and 10000-01-01. No spreadsheet shows a number beyond them as a date.
constexpr double kFirstDay = -719'162;
constexpr double kLastDay = 2'932'897;

Decimal SecondsIn(double days) {
  // The writer rounded to a double and then to 15 digits or more, and reading has rounded again.
  const Float serial{.value = days, .width = 8};
  const Decimal shortest = serial.Shortest().Normalized();
  const int last_place = shortest.exponent() - std::max(0, 15 - shortest.digits());
  const double doubt = (std::pow(10.0, last_place) / 2 + serial.UnitInLastPlace()) * kSecondsPerDay;

  const double whole_days = std::floor(days);
  const double seconds = (days - whole_days) * kSecondsPerDay;
  int places = 0;
  double units = 1;
  for (; places < 9 && std::abs(std::round(seconds * units) / units - seconds) > doubt; places += 3) units *= 1000;
  return Decimal(static_cast<int64_t>(whole_days) * kSecondsPerDay) + Decimal(std::llround(seconds * units), -places);
}

/// Returns a date if the format shows a date and the time is midnight, and a timestamp otherwise.
SheetValue PrintMoment(std::string timestamp, CellKind shown) {
  constexpr std::string_view kMidnight = " 00:00:00";
  if (shown == CellKind::kTimestamp || !timestamp.ends_with(kMidnight))
    return {.kind = CellKind::kTimestamp, .text = std::move(timestamp)};
  timestamp.resize(timestamp.size() - kMidnight.size());
  return {.kind = CellKind::kDate, .text = std::move(timestamp)};
}

SheetValue ReadSerial(double serial, CellKind shown, bool counts_from_1904) {
  const Decimal seconds = SecondsIn(serial);
  const int64_t day = FloorDivide(WholeSeconds(seconds).value_or(0), kSecondsPerDay);
  if (shown == CellKind::kDuration || (shown == CellKind::kTime && day < 0))
    return {.kind = CellKind::kDuration, .text = PrintClock(seconds)};
  // The 1900 system has no date for day 0.
  if (day == 0 && (shown == CellKind::kTime || !counts_from_1904))
    return {.kind = CellKind::kTime, .text = PrintClock(seconds)};
  const bool is_one_off = !counts_from_1904 && day > 0 && day < kFalseLeapDay;
  const int64_t epoch = counts_from_1904 ? kEpochOf1904 : kEpochOf1900 + static_cast<int64_t>(is_one_off);
  std::string timestamp = PrintTimestamp(seconds + Decimal(epoch * kSecondsPerDay));
  // This day never existed, so it equals only the same text.
  if (!counts_from_1904 && day == kFalseLeapDay) timestamp.replace(0, 10, "1900-02-29");
  return PrintMoment(std::move(timestamp), shown);
}

bool IsPlainInteger(std::string_view text) {
  text.remove_prefix(text.starts_with('-') ? 1 : 0);
  return !text.empty() && text[0] != '0' && std::ranges::all_of(text, IsDigit);
}

}  // namespace

std::optional<SheetValue> ReadStoredNumber(std::string_view stored, CellKind shown, bool counts_from_1904) {
  // Some writers store every digit of a long integer. Keep the digits, since two such integers may round to one double.
  if (shown == CellKind::kNumber && IsPlainInteger(stored))
    return SheetValue{.kind = CellKind::kNumber, .text = std::string(stored)};
  stored.remove_prefix(stored.starts_with('+') ? 1 : 0);
  double number = 0;
  const char* const end = stored.data() + stored.size();
  const std::from_chars_result read = std::from_chars(stored.data(), end, number);
  if (read.ec == std::errc::invalid_argument || read.ptr != end) return std::nullopt;
  if (read.ec != std::errc()) return SheetValue{.kind = CellKind::kNumber, .text = std::string(stored)};
  const double day = number + static_cast<double>(counts_from_1904 ? kEpochOf1904 : kEpochOf1900);
  if (shown != CellKind::kNumber && day >= kFirstDay && day <= kLastDay)
    return ReadSerial(number, shown, counts_from_1904);
  return SheetValue{.kind = CellKind::kNumber, .text = Float{.value = number, .width = 8}.ToString()};
}

SheetValue ReadStoredDate(std::string_view stored, CellKind shown) {
  if (const std::optional<ParsedTimestamp> time = ParseTimestamp(stored)) {
    if (time->has_zone) return {.kind = CellKind::kTimestamp, .text = PrintTimestamp(time->seconds) + "Z"};
    return PrintMoment(PrintTimestamp(time->seconds), shown);
  }
  const std::optional<Decimal> clock = ParseTimeOfDay(stored.substr(stored.starts_with('T') ? 1 : 0));
  if (clock && shown != CellKind::kDuration) return {.kind = CellKind::kTime, .text = PrintClock(*clock)};
  if (const std::optional<Decimal> length = ParseDuration(stored))
    return {.kind = CellKind::kDuration, .text = PrintClock(*length)};
  return {.kind = CellKind::kText, .text = std::string(stored)};
}

}  // namespace tieout
