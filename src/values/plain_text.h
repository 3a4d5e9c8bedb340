#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "values/calendar.h"

// These parsers read numbers, times and booleans as most programs write them, eight bytes at a step. For any other
// spelling, which is left to `ParseAs`, they set bits in `faults` and return a meaningless number. An `optional` would
// pass through memory, and double their time. The text must lie in a `Buffer`, because they read past its end.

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

inline int64_t Refuse(uint64_t& faults) {
  faults |= 1;
  return 0;
}

/// Takes a minus off the front of the text, and returns -1 if there was one, or else 1.
inline int64_t TakeSign(std::string_view& text) {
  const bool negative = text[0] == '-';
  text.remove_prefix(static_cast<size_t>(negative));
  return negative ? -1 : 1;
}

/// Parses 1 to 16 digits without leading zeros.
inline int64_t Whole(const char* text, size_t size, uint64_t& faults) {
  if (size - 1 >= 16) return Refuse(faults);
  faults |= static_cast<uint64_t>(text[0] == '0') & static_cast<uint64_t>(size > 1);
  return Digits(text, size, faults);
}

/// Parses up to 16 digits after a point into a fraction of `scale` digits, which may drop only zeros.
inline int64_t Fraction(const char* text, size_t places, size_t scale, uint64_t& faults) {
  if (places > 16) return Refuse(faults);
  const size_t kept = std::min(places, scale);
  if (places > kept && Digits(text + kept, places - kept, faults) != 0) return Refuse(faults);
  const int64_t digits = kept <= 8 ? static_cast<int64_t>(ShortDigits(text, kept, faults)) : Digits(text, kept, faults);
  return faults == 0 ? digits * kPowers[scale - kept] : 0;
}

inline int64_t ParseInteger(std::string_view text, uint64_t& faults) {
  const int64_t sign = TakeSign(text);
  return sign * Whole(text.data(), text.size(), faults);
}

/// Parses a number that may have a point, and multiplies it by 10^scale. The scale is at most 18.
inline Int128 ParseScaled(std::string_view text, size_t scale, uint64_t& faults) {
  const int64_t sign = TakeSign(text);
  const size_t point = FindPoint(text);
  const int64_t whole = Whole(text.data(), point, faults);
  const int64_t fraction =
      Fraction(text.data() + point + 1, text.size() - std::min(point + 1, text.size()), scale, faults);
  return Int128{sign * whole} * kPowers[scale] + sign * fraction;
}

/// Parses a number that is written in the shortest form of a double.
[[gnu::noinline]] inline double ParseLongDouble(std::string_view text, uint64_t& faults) {
  double value = 0;
  std::array<char, 32> shortest;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::from_chars(text.data(), text.data() + text.size(), value);
  const auto [end, error] = std::to_chars(shortest.begin(), shortest.end(), value, std::chars_format::fixed);
  faults |= static_cast<uint64_t>(error != std::errc() || text != std::string_view(shortest.data(), end));
  return value;
}

/// Parses a number that is exactly what some double is compared as.
inline double ParseDouble(std::string_view text, uint64_t& faults) {
  if (text.size() > 15) return ParseLongDouble(text, faults);
  // Up to 15 digits and their power of ten are exact doubles, so the one division rounds correctly.
  const size_t places = text.size() - std::min(FindPoint(text) + 1, text.size());
  return static_cast<double>(static_cast<int64_t>(ParseScaled(text, places, faults))) /
         static_cast<double>(kPowers[places]);
}

/// Parses `true`, `t`, `1`, `false`, `f` or `0`, in any case.
inline bool ParseBoolean(std::string_view text, uint64_t& faults) {
  // The size takes the last byte, so that a cell that ends in zero bytes is not a shorter word.
  const auto word_of = [](uint64_t bytes, uint64_t size) {
    return (bytes & ((uint64_t{1} << 8 * size) - 1)) | size << 56;
  };
  const uint64_t size = std::min<size_t>(text.size(), 6);
  const uint64_t exact = word_of(Load<uint64_t>(text.data()), size);
  const uint64_t lower = word_of(Load<uint64_t>(text.data()) | kEachByte * 0x20, size);
  const bool is_true =
      (lower == word_of(Load<uint32_t>("true"), 4)) | (lower == word_of('t', 1)) | (exact == word_of('1', 1));
  const bool is_false =
      (lower == word_of(Load<uint64_t>("false  "), 5)) | (lower == word_of('f', 1)) | (exact == word_of('0', 1));
  faults |= static_cast<uint64_t>(!(is_true | is_false));
  return is_true;
}

/// Checks eight bytes against a pattern in which `0` stands for any digit. In the result, each byte holds the number
/// that is written with the digit in its place and the next.
inline uint64_t DigitPairs(const char* text, const char* pattern, uint64_t literal_bytes, uint64_t& faults) {
  const uint64_t digits = Load<uint64_t>(text) ^ Load<uint64_t>(pattern);
  faults |= NonDigits(digits) | (digits & literal_bytes);
  return digits * 10 + (digits >> 8);
}

inline int ByteOf(uint64_t word, int byte) { return static_cast<int>(word >> 8 * byte & 0xFF); }

/// Parses `2031-04-09` into days since 1970.
inline int64_t ParseDate(std::string_view text, uint64_t& faults) {
  if (text.size() != 10) return Refuse(faults);
  const uint64_t head = DigitPairs(text.data(), "0000-00-", 0xFF0000FF00000000, faults);
  const uint64_t tail = DigitPairs(text.data() + 2, "00-00-00", 0x0000FF0000FF0000, faults);
  const CivilDate date{
      .year = ByteOf(head, 0) * 100 + ByteOf(head, 2), .month = ByteOf(head, 5), .day = ByteOf(tail, 6)};
  return date.exists() ? date.ToDays() : Refuse(faults);
}

/// Parses a date, optionally followed by ` 12:00:00`, a fraction, and `Z`, `+00` or `+00:00`. Returns the seconds since
/// 1970 times 10^scale. The scale is at most 18.
inline Int128 ParseTimestamp(std::string_view text, size_t scale, uint64_t& faults) {
  const int64_t midnight = ParseDate(text.substr(0, 10), faults) * kSecondsPerDay;
  if (text.size() <= 10) return Int128{midnight} * kPowers[scale];
  text.remove_suffix(text.ends_with('Z') ? 1 : (text.ends_with("+00") ? 3 : (text.ends_with("+00:00") ? 6 : 0)));
  if (text.size() < 19 || (text[10] != ' ' && text[10] != 'T') ||
      (text.size() > 19 && (text[19] != '.' || text.size() == 20)))
    return Refuse(faults);
  const uint64_t clock = DigitPairs(text.data() + 11, "00:00:00", 0x0000FF0000FF0000, faults);
  if (ByteOf(clock, 0) > 23 || ByteOf(clock, 3) > 59 || ByteOf(clock, 6) > 59) return Refuse(faults);
  const int64_t seconds = midnight + ByteOf(clock, 0) * 3600 + ByteOf(clock, 3) * 60 + ByteOf(clock, 6);
  return Int128{seconds} * kPowers[scale] +
         Fraction(text.data() + 20, std::max<size_t>(text.size(), 20) - 20, scale, faults);
}

}  // namespace tieout::plain_text
