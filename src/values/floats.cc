#include "values/floats.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/error.h"

namespace tieout {
namespace {

int MantissaBits(size_t width) { return width == 8 ? 53 : (width == 4 ? 24 : 11); }

/// No double has more significant digits.
constexpr int kMostDigits = 767;

template <typename... Arguments>
Decimal ThroughText(Arguments... arguments) {
  std::array<char, kMostDigits + 16> text;
  const char* end = std::to_chars(text.begin(), text.end(), arguments...).ptr;
  std::optional<Decimal> number = Decimal::Parse({text.data(), end});
  if (!number) throw InternalError("a printed float is a number");
  return std::move(*number);
}

Decimal WithDigits(double value, int digits) { return ThroughText(value, std::chars_format::scientific, digits - 1); }

/// Returns whether the number has few enough digits to survive a round trip through a double, and is not a large
/// integer.
bool IsPlainDouble(const Decimal& number, size_t width) {
  constexpr int64_t kBound = 1'000'000'000'000'000;
  const std::optional<Int128> coefficient = number.coefficient();
  return width == 8 && coefficient && *coefficient < kBound && *coefficient > -kBound && number.exponent() <= 0 &&
         number.exponent() >= -200;
}

/// Finds the shortest form of a usual double by arithmetic. This works because no two numbers of 15 digits read as the
/// same double.
std::optional<Decimal> ShortDecimalOf(double value) {
  const double magnitude = std::abs(value);
  if (std::isnan(value) || magnitude < 1e-3 || magnitude >= 1e14) return std::nullopt;
  // 1233 / 4096 is just under the logarithm of 2, so this leaves 14 or 15 digits.
  const int bits = static_cast<int>(std::bit_cast<uint64_t>(magnitude) >> 52) - 1022;
  const int places = 14 - (bits * 1233 >> 12);
  const auto power = static_cast<double>(static_cast<int64_t>(PowerOfTen(places)));
  const auto coefficient = static_cast<int64_t>(value * power + std::copysign(0.5, value));
  if (static_cast<double>(coefficient) / power != value) return std::nullopt;
  return Decimal(coefficient, -places).Normalized();
}

}  // namespace

Float Float::FromBytes(std::string_view bytes) {
  if (bytes.size() == 8) return {.value = Load<double>(bytes.data()), .width = 8};
  if (bytes.size() == 4) return {.value = Load<float>(bytes.data()), .width = 4};
  return {.value = static_cast<double>(Load<_Float16>(bytes.data())), .width = 2};
}

Float Float::Nearest(const Decimal& number, size_t width) {
  const double wide = number.ToDouble();
  if (width == 8) return {.value = wide, .width = 8};
  if (width == 2) return {.value = static_cast<double>(static_cast<_Float16>(wide)), .width = 2};
  // The float is parsed from the digits, since rounding first to a double can miss by one unit.
  auto narrow = static_cast<float>(wide);
  const std::string text = number.ToString();
  std::from_chars(text.data(), text.data() + text.size(), narrow);
  return {.value = narrow, .width = 4};
}

std::optional<Float> Float::WrittenAs(const Decimal& number, size_t width) {
  const Float nearest = Nearest(number, width);
  if (IsPlainDouble(number, width) || !number.is_finite()) return nearest;
  if (!std::isfinite(nearest.value)) return std::nullopt;
  const Decimal shortest = nearest.Shortest();
  if (number == shortest) return nearest;
  const int digits = number.Normalized().digits();
  if (digits >= shortest.digits() && digits <= kMostDigits && number == WithDigits(nearest.value, digits))
    return nearest;
  return std::nullopt;
}

std::optional<Float> Float::StandingFor(const Decimal& number, size_t width) {
  const Float nearest = Nearest(number, width);
  if (IsPlainDouble(number, width) || nearest.Meaning() == number) return nearest;
  return std::nullopt;
}

void Float::StoreTo(char* bytes) const {
  if (width == 8) Store(bytes, value);
  if (width == 4) Store(bytes, static_cast<float>(value));
  if (width == 2) Store(bytes, static_cast<_Float16>(value));
}

Decimal Float::Shortest() const {
  if (std::optional<Decimal> quick = width == 8 ? ShortDecimalOf(value) : std::nullopt) return std::move(*quick);
  if (width == 8 || !std::isfinite(value)) return ThroughText(value, std::chars_format::scientific);
  if (width == 4) return ThroughText(static_cast<float>(value), std::chars_format::scientific);
  for (int digits = 1;; ++digits) {
    const Decimal nearest = WithDigits(value, digits);
    // The gap below a power of two is half the gap above it, so the next decimal may read back when the nearest does
    // not.
    for (const Decimal& candidate : {nearest, nearest + Decimal(value < 0 ? -1 : 1, nearest.exponent())}) {
      if (Nearest(candidate, width).value == value) return candidate;
    }
  }
}

Decimal Float::Meaning() const {
  if (std::abs(value) < 0x1p63) {
    const auto whole = static_cast<int64_t>(value);
    return static_cast<double>(whole) == value ? Decimal(whole) : Shortest();
  }
  return ThroughText(value, std::chars_format::fixed, 0);
}

double Float::UnitInLastPlace() const {
  const int least_exponent = width == 8 ? -1022 : (width == 4 ? -126 : -14);
  return std::ldexp(1.0, std::max(std::ilogb(value), least_exponent) - MantissaBits(width) + 1);
}

std::string Float::ToString() const {
  if (value == 0) return std::signbit(value) ? "-0" : "0";
  const double magnitude = std::abs(value);
  if (!std::isfinite(value) || (magnitude >= 1e-7 && magnitude < 1e21)) return Meaning().ToString();
  return width == 8 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
}

}  // namespace tieout
