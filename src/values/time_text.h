#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>

#include "values/calendar.h"

namespace tieout {

// These functions write dates and times for `Field::DeclaredText` columns, in the form that `ParseAs` reads fastest.
// Each returns the end of what it wrote.

/// A buffer of this size holds a date, a time of day and a few more characters.
inline constexpr size_t kTimeTextRoom = 64;
inline constexpr int64_t kMicrosecondsPerSecond = 1'000'000;

inline char* WriteTwoDigits(char* to, uint32_t number) {
  to[0] = static_cast<char>('0' + number / 10);
  to[1] = static_cast<char>('0' + number % 10);
  return to + 2;
}

inline char* WriteInteger(char* to, int64_t number) { return std::to_chars(to, to + 20, number).ptr; }

/// Writes YYYY-MM-DD, without checking that the date exists.
inline char* WriteDate(char* to, const CivilDate& date) {
  if (date.year < 0) *to++ = '-';
  const auto year = static_cast<uint32_t>(date.year < 0 ? -date.year : date.year);
  to = year > 9999 ? WriteInteger(to, year / 100) : WriteTwoDigits(to, year / 100);
  to = WriteTwoDigits(to, year % 100);
  *to++ = '-';
  to = WriteTwoDigits(to, static_cast<uint32_t>(date.month));
  *to++ = '-';
  return WriteTwoDigits(to, static_cast<uint32_t>(date.day));
}

/// Writes HH:MM:SS as `PrintClock` does: the hours may exceed 24, and the fraction has no trailing zeros.
inline char* WriteClock(char* to, int64_t seconds, uint32_t microseconds) {
  const int64_t hours = seconds / 3600;
  const auto within_hour = static_cast<uint32_t>(seconds % 3600);
  to = hours > 99 ? WriteInteger(to, hours) : WriteTwoDigits(to, static_cast<uint32_t>(hours));
  *to++ = ':';
  to = WriteTwoDigits(to, within_hour / 60);
  *to++ = ':';
  to = WriteTwoDigits(to, within_hour % 60);
  if (microseconds == 0) return to;
  *to++ = '.';
  to = WriteTwoDigits(to, microseconds / 10'000);
  to = WriteTwoDigits(to, microseconds / 100 % 100);
  to = WriteTwoDigits(to, microseconds % 100);
  while (to[-1] == '0') --to;
  return to;
}

}  // namespace tieout
