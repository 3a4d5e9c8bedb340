#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "values/calendar.h"

// These parsers read numbers, times and booleans as most programs write them, eight bytes at a step. They return
// nothing for any other spelling, which is left to `ParseAs`. The text must lie in a `Buffer` and must not be empty,
// because they read past its end.

namespace tieout::plain_text {

inline constexpr uint64_t kEachByte = 0x0101010101010101;
inline constexpr std::array<int64_t, 19> kPowers = [] {
  std::array<int64_t, 19> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

/// Returns a nonzero number unless every byte is from 0 to 9.
inline uint64_t NonDigits(uint64_t bytes) { return (bytes | (bytes + kEachByte * 6)) & (kEachByte * 0xF0); }

/// Parses up to eight digits without branching on their number. Any other character sets bits in `faults`.
inline uint64_t ShortDigits(const char* text, size_t size, uint64_t& faults) {
  // The shift is done in two steps, since a shift by 64 is undefined.
  uint64_t digits = (Load<uint64_t>(text) ^ (kEachByte * '0')) << (32 - 4 * size) << (32 - 4 * size);
  faults |= NonDigits(digits);
  digits = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
  digits = (digits * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
  return digits * (uint64_t{10'000} << 32 | 1) >> 32;
}

/// Parses up to 16 digits.
inline int64_t Digits(const char* text, size_t size, uint64_t& faults) {
  const size_t high = size - std::min<size_t>(size, 8);
  return static_cast<int64_t>(ShortDigits(text, high, faults) * 100'000'000 +
                              ShortDigits(text + high, size - high, faults));
}

/// Returns the offset of the first point, or the size of the text if there is none in the first 16 bytes.
inline size_t FindPoint(std::string_view text) {
  const auto points = [&](size_t at) {
    const uint64_t word = Load<uint64_t>(text.data() + at) ^ (kEachByte * '.');
    return static_cast<size_t>(std::countr_zero((word - kEachByte) & ~word & (kEachByte * 0x80))) / 8;
  };
  const size_t first = points(0);
  const size_t found = first + (points(8) & -(first / 8));
  return found < 16 ? std::min(found, text.size()) : text.size();
}

struct Number {
  bool negative;
  int64_t whole;
  /// Holds the digits after the point, of which there are `places`.
  int64_t fraction;
  size_t places;
};

/// Parses an optional minus, up to 16 digits without leading zeros, and optionally a point and up to 16 more.
inline std::optional<Number> ParseNumber(std::string_view text) {
  const bool negative = text[0] == '-';
  text.remove_prefix(static_cast<size_t>(negative));
  const size_t point = FindPoint(text);
  const size_t places = text.size() - std::min(point + 1, text.size());
  if (point - 1 >= 16 || places > 16) return std::nullopt;
  auto faults = static_cast<uint64_t>(text[0] == '0') & static_cast<uint64_t>(point > 1);
  const int64_t whole = Digits(text.data(), point, faults);
  const auto fraction = places <= 8 ? static_cast<int64_t>(ShortDigits(text.data() + point + 1, places, faults))
                                    : Digits(text.data() + point + 1, places, faults);
  if (faults != 0) return std::nullopt;
  return Number{.negative = negative, .whole = whole, .fraction = fraction, .places = places};
}

/// Parses an optional minus and up to 16 digits without leading zeros.
inline std::optional<int64_t> ParseInteger(std::string_view text) {
  const bool negative = text[0] == '-';
  text.remove_prefix(static_cast<size_t>(negative));
  if (text.size() - 1 >= 16) return std::nullopt;
  auto faults = static_cast<uint64_t>(text[0] == '0') & static_cast<uint64_t>(text.size() > 1);
  const int64_t whole = Digits(text.data(), text.size(), faults);
  return faults == 0 ? std::optional(negative ? -whole : whole) : std::nullopt;
}

/// Converts a fraction of `places` digits to one of `scale` digits, if that drops only zeros.
inline std::optional<int64_t> Rescale(int64_t fraction, size_t places, size_t scale) {
  if (places <= scale) return fraction * kPowers[scale - places];
  const int64_t unit = kPowers[places - scale];
  return fraction % unit == 0 ? std::optional(fraction / unit) : std::nullopt;
}

/// Parses a number and multiplies it by 10^scale, if that makes it whole. The scale is at most 18.
inline std::optional<Int128> ParseScaled(std::string_view text, size_t scale) {
  const std::optional<Number> number = ParseNumber(text);
  const std::optional<int64_t> fraction = number ? Rescale(number->fraction, number->places, scale) : std::nullopt;
  if (!fraction) return std::nullopt;
  const Int128 magnitude = Int128{number->whole} * kPowers[scale] + *fraction;
  return number->negative ? -magnitude : magnitude;
}

/// Parses a number that is exactly what some double is compared as.
inline std::optional<double> ParseDouble(std::string_view text) {
  // Up to 15 digits and their power of ten are exact doubles, so the one division rounds correctly.
  if (const std::optional<Number> number = text.size() <= 15 ? ParseNumber(text) : std::nullopt) {
    const int64_t power = kPowers[number->places];
    const double magnitude = static_cast<double>(number->whole * power + number->fraction) / static_cast<double>(power);
    return number->negative ? -magnitude : magnitude;
  }
  double value = 0;
  std::array<char, 32> shortest;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::from_chars(text.data(), text.data() + text.size(), value);
  const auto [end, error] = std::to_chars(shortest.begin(), shortest.end(), value, std::chars_format::fixed);
  return error == std::errc() && text == std::string_view(shortest.data(), end) ? std::optional(value) : std::nullopt;
}

/// Parses `true`, `t`, `1`, `false`, `f` or `0`, in any case.
inline std::optional<bool> ParseBoolean(std::string_view text) {
  if (text.size() > 5) return std::nullopt;
  const uint64_t mask = (uint64_t{1} << 8 * text.size()) - 1;
  const uint64_t word = Load<uint64_t>(text.data()) & mask;
  const uint64_t lower = (word | kEachByte * 0x20) & mask;
  const bool is_short = text.size() == 1;
  const bool is_true = (lower == 0x65757274) | (lower == 't') | ((word == '1') & is_short);
  const bool is_false = (lower == 0x65736C6166) | (lower == 'f') | ((word == '0') & is_short);
  return (is_true | is_false) ? std::optional(is_true) : std::nullopt;
}

/// Checks eight bytes against a pattern in which `0` stands for any digit. In the result, each byte holds the number
/// that is written with the digit in its place and the next.
inline uint64_t DigitPairs(const char* text, const char* pattern, uint64_t literal_bytes, uint64_t& faults) {
  const uint64_t digits = Load<uint64_t>(text) ^ Load<uint64_t>(pattern);
  faults |= NonDigits(digits) | (digits & literal_bytes);
  return digits * 10 + (digits >> 8);
}

inline int ByteOf(uint64_t word, int byte) { return static_cast<int>(word >> 8 * byte & 0xFF); }

/// Parses the `2031-04-09` at the start of a text of at least ten bytes, into days since 1970.
inline std::optional<int64_t> ParseDays(const char* text) {
  uint64_t faults = 0;
  const uint64_t head = DigitPairs(text, "0000-00-", 0xFF0000FF00000000, faults);
  const uint64_t tail = DigitPairs(text + 2, "00-00-00", 0x0000FF0000FF0000, faults);
  const CivilDate date{
      .year = ByteOf(head, 0) * 100 + ByteOf(head, 2), .month = ByteOf(head, 5), .day = ByteOf(tail, 6)};
  return faults == 0 && date.exists() ? std::optional(date.ToDays()) : std::nullopt;
}

/// Parses a date, optionally followed by ` 12:00:00`, a fraction, and `Z`, `+00` or `+00:00`. Returns the seconds since
/// 1970 times 10^scale, if that is whole. The scale is at most 18.
inline std::optional<Int128> ParseTimestamp(std::string_view text, size_t scale) {
  const std::optional<int64_t> days = text.size() >= 10 ? ParseDays(text.data()) : std::nullopt;
  if (!days) return std::nullopt;
  if (text.size() == 10) return Int128{*days * kSecondsPerDay} * kPowers[scale];
  text.remove_suffix(text.ends_with('Z') ? 1 : (text.ends_with("+00") ? 3 : (text.ends_with("+00:00") ? 6 : 0)));
  if (text.size() < 19 || text.size() == 20 || text.size() > 36 || (text[10] != ' ' && text[10] != 'T'))
    return std::nullopt;
  auto faults = static_cast<uint64_t>(text.size() > 19 && text[19] != '.');
  const uint64_t clock = DigitPairs(text.data() + 11, "00:00:00", 0x0000FF0000FF0000, faults);
  const size_t places = std::max<size_t>(text.size(), 20) - 20;
  const int64_t digits = Digits(text.data() + 20, places, faults);
  if (faults != 0 || ByteOf(clock, 0) > 23 || ByteOf(clock, 3) > 59 || ByteOf(clock, 6) > 59) return std::nullopt;
  const std::optional<int64_t> fraction = Rescale(digits, places, scale);
  if (!fraction) return std::nullopt;
  const int64_t seconds = *days * kSecondsPerDay + ByteOf(clock, 0) * 3600 + ByteOf(clock, 3) * 60 + ByteOf(clock, 6);
  return Int128{seconds} * kPowers[scale] + *fraction;
}

}  // namespace tieout::plain_text
