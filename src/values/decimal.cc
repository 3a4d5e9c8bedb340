#include "values/decimal.h"

#include <fmt/format.h>
#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/text.h"

namespace tieout {

struct Decimal::Big {
  mpz_class value;
};

namespace {

constexpr int kSmallDigits = 38;

constexpr std::array<Int128, kSmallDigits + 1> kPowersOfTen = [] {
  std::array<Int128, kSmallDigits + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

UInt128 Magnitude(Int128 value) { return value < 0 ? -static_cast<UInt128>(value) : static_cast<UInt128>(value); }
bool FitsInt64(Int128 value) { return value == static_cast<int64_t>(value); }

mpz_class BigPowerOfTen(int64_t n) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, static_cast<uint64_t>(n));
  return power;
}

mpz_class FromLittleEndian(const void* bytes, size_t size) {
  mpz_class value;
  mpz_import(value.get_mpz_t(), size, -1, 1, 0, 0, bytes);
  return value;
}

/// Divides and rounds. It works for both Int128 and mpz_class, whose divisions both round toward zero.
template <typename Integer>
Integer DivideRounding(const Integer& dividend, const Integer& divisor, Rounding rounding) {
  Integer quotient = dividend / divisor;
  Integer rest = dividend - quotient * divisor;
  if (rest == 0) return quotient;
  const bool negative = (dividend < 0) != (divisor < 0);
  if (rest < 0) rest = -rest;
  const Integer rest_to_next = (divisor < 0 ? Integer(-divisor) : divisor) - rest;
  bool away = false;
  switch (rounding) {
    case Rounding::kTowardZero: break;
    case Rounding::kFloor: away = negative; break;
    case Rounding::kCeiling: away = !negative; break;
    case Rounding::kHalfUp: away = rest >= rest_to_next; break;
    case Rounding::kHalfEven: away = rest > rest_to_next || (rest == rest_to_next && quotient % 2 != 0); break;
  }
  if (away) quotient += negative ? -1 : 1;
  return quotient;
}

template <typename Integer>
void StripZeros(Integer& coefficient, int32_t& exponent) {
  if (coefficient % 10 != 0) return;
  for (; coefficient % 10'000 == 0; coefficient /= 10'000) exponent += 4;
  for (; coefficient % 10 == 0; coefficient /= 10) ++exponent;
}

std::optional<Decimal> ParseWord(std::string_view word, bool negative) {
  if (EqualsIgnoringAsciiCase(word, "nan")) return Decimal::NaN();
  if (EqualsIgnoringAsciiCase(word, "inf") || EqualsIgnoringAsciiCase(word, "infinity")) {
    return Decimal::Infinity(negative);
  }
  return std::nullopt;
}

bool TakeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

/// Takes the leading digits and accumulates them in `low`, which is exact up to 19 digits in all.
std::string_view TakeDigits(std::string_view& text, uint64_t& low) {
  size_t count = 0;
  for (; count < text.size() && IsDigit(text[count]); ++count)
    low = low * 10 + static_cast<uint64_t>(text[count] - '0');
  const std::string_view digits(text.data(), count);
  text.remove_prefix(count);
  return digits;
}

}  // namespace

Int128 PowerOfTen(int n) { return kPowersOfTen[static_cast<size_t>(n)]; }

std::optional<Decimal> Decimal::Parse(std::string_view text) {
  const bool negative = TakeSign(text);
  uint64_t low = 0;
  const std::string_view whole = TakeDigits(text, low);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = TakeDigits(text, low);
    if (whole.empty() && fraction.empty()) return std::nullopt;
  } else if (whole.empty()) {
    return ParseWord(text, negative);
  }
  if (fraction.size() > (size_t{1} << 28)) return std::nullopt;
  auto exponent = -static_cast<int32_t>(fraction.size());
  if (!text.empty()) {
    if (AsciiLower(text[0]) != 'e') return std::nullopt;
    text.remove_prefix(1);
    const int direction = TakeSign(text) ? -1 : 1;
    const std::optional<uint64_t> written = ParseCount(text);
    if (!written || *written > kMaxWrittenExponent) return std::nullopt;
    exponent += direction * static_cast<int32_t>(*written);
  }
  Int128 coefficient = low;
  if (whole.size() + fraction.size() > kSmallDigits) {
    return FromBig({mpz_class(fmt::format("{}{}{}", negative ? "-" : "", whole, fraction), 10)}, exponent);
  }
  if (whole.size() + fraction.size() > std::numeric_limits<uint64_t>::digits10) {
    coefficient = 0;
    for (const std::string_view part : {whole, fraction}) {
      for (const char digit : part) coefficient = coefficient * 10 + (digit - '0');
    }
  }
  return Decimal(negative ? -coefficient : coefficient, exponent);
}

Decimal Decimal::FromBytes(std::string_view bytes, int32_t exponent) {
  mpz_class value = FromLittleEndian(bytes.data(), bytes.size());
  if (!bytes.empty() && static_cast<signed char>(bytes.back()) < 0) value -= mpz_class(1) << (8 * bytes.size());
  return FromBig({value}, exponent);
}

Decimal Decimal::FromBig(Big big, int32_t exponent) {
  Decimal decimal(sgn(big.value), exponent);
  if (mpz_sizeinbase(big.value.get_mpz_t(), 2) > 127) {
    decimal.big_ = std::make_shared<const Big>(std::move(big));
    return decimal;
  }
  Int128 magnitude = 0;
  mpz_export(&magnitude, nullptr, -1, 1, 0, 0, big.value.get_mpz_t());
  decimal.small_ *= magnitude;
  return decimal;
}

Decimal::Big Decimal::BigAt(int32_t exponent) const {
  const UInt128 magnitude = Magnitude(small_);
  Big big{big_ ? big_->value : mpz_class(FromLittleEndian(&magnitude, sizeof(magnitude)) * sign())};
  if (exponent != exponent_) big.value *= BigPowerOfTen(int64_t{exponent_} - exponent);
  return big;
}

std::optional<Int128> Decimal::SmallAt(int32_t exponent) const {
  const int64_t shift = int64_t{exponent_} - exponent;
  if (big_) return std::nullopt;
  if (shift == 0 || small_ == 0) return small_;
  if (shift <= 18 && FitsInt64(small_))
    return Int128{static_cast<int64_t>(small_)} * static_cast<int64_t>(PowerOfTen(static_cast<int>(shift)));
  Int128 shifted = 0;
  if (shift > kSmallDigits || __builtin_mul_overflow(small_, PowerOfTen(static_cast<int>(shift)), &shifted)) {
    return std::nullopt;
  }
  return shifted;
}

int Decimal::digits() const {
  if (big_) return static_cast<int>(mpz_class(abs(big_->value)).get_str().size());
  const UInt128 magnitude = Magnitude(small_);
  const auto above =
      std::ranges::upper_bound(kPowersOfTen, magnitude, {}, [](Int128 power) { return static_cast<UInt128>(power); });
  return std::max(1, static_cast<int>(above - kPowersOfTen.begin()));
}

std::optional<Int128> Decimal::Scaled(int scale) const {
  if (!is_finite()) return std::nullopt;
  if (exponent_ >= -scale) return SmallAt(-scale);
  const Decimal shortest = Normalized();
  return shortest.small_ == 0 || shortest.exponent_ >= -scale ? shortest.SmallAt(-scale) : std::nullopt;
}

bool Decimal::StoreScaled(int scale, char* bytes, size_t width) const {
  if (!is_finite()) return false;
  const Decimal rounded = Rounded(scale, Rounding::kTowardZero);
  mpz_class value = rounded.BigAt(-scale).value;
  const mpz_class bound = mpz_class(1) << (8 * width - 1);
  if (rounded != *this || value >= bound || value < -bound) return false;
  if (value < 0) value += bound * 2;
  std::fill_n(bytes, width, 0);
  mpz_export(bytes, nullptr, -1, 1, 0, 0, value.get_mpz_t());
  return true;
}

double Decimal::ToDouble() const {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (!is_finite()) return is_nan() ? std::numeric_limits<double>::quiet_NaN() : sign() * kInfinity;
  // Both operands are exact doubles here, so the one operation rounds correctly.
  if (!big_ && Magnitude(small_) <= (uint64_t{1} << 53) && std::abs(exponent_) <= 18) {
    const auto coefficient = static_cast<double>(static_cast<int64_t>(small_));
    const auto power = static_cast<double>(static_cast<int64_t>(PowerOfTen(std::abs(exponent_))));
    return exponent_ < 0 ? coefficient / power : coefficient * power;
  }
  const std::string text = ToString();
  double nearest = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), nearest).ec == std::errc()) return nearest;
  return sign() * (digits() + exponent_ > 0 ? kInfinity : 0.0);
}

std::string Decimal::ToString() const {
  if (!is_finite()) return is_nan() ? "NaN" : (sign() < 0 ? "-Infinity" : "Infinity");
  std::string text = big_ ? mpz_class(abs(big_->value)).get_str() : fmt::to_string(Magnitude(small_));
  constexpr int64_t kLongestRunOfZeros = 80;
  const int64_t before_point = static_cast<int64_t>(text.size()) + exponent_;
  if (exponent_ > kLongestRunOfZeros || -before_point > kLongestRunOfZeros) {
    text += fmt::format("e{}", exponent_);
  } else if (exponent_ >= 0) {
    text.append(sign() == 0 ? 0 : static_cast<size_t>(exponent_), '0');
  } else if (before_point > 0) {
    text.insert(static_cast<size_t>(before_point), 1, '.');
  } else {
    text.insert(0, "0." + std::string(static_cast<size_t>(-before_point), '0'));
  }
  return sign() < 0 ? '-' + text : text;
}

void Decimal::AppendCanonical(std::string& to) const {
  const Decimal shortest = Normalized();
  AppendRaw(to, shortest.exponent_);
  if (shortest.big_) {
    to += fmt::format("B{};", shortest.big_->value.get_str(16));
    return;
  }
  to += static_cast<char>(form_);
  AppendRaw(to, shortest.small_);
}

Decimal Decimal::Normalized() const {
  if (!is_finite()) return *this;
  if (small_ == 0) return {};
  int32_t exponent = exponent_;
  if (big_) {
    Big big;
    exponent +=
        static_cast<int32_t>(mpz_remove(big.value.get_mpz_t(), big_->value.get_mpz_t(), mpz_class(10).get_mpz_t()));
    return FromBig(std::move(big), exponent);
  }
  // Dividing 64 bits is several times faster.
  if (FitsInt64(small_)) {
    auto narrow = static_cast<int64_t>(small_);
    StripZeros(narrow, exponent);
    return Decimal(narrow, exponent);
  }
  Int128 wide = small_;
  StripZeros(wide, exponent);
  return Decimal(wide, exponent);
}

Decimal Decimal::TimesPowerOfTen(int32_t power) const {
  Decimal shifted = *this;
  if (is_finite()) shifted.exponent_ += power;
  return shifted;
}

Decimal Decimal::Rounded(int32_t places, Rounding rounding) const {
  return is_finite() ? Divide(*this, Decimal(1), places, rounding) : *this;
}

Decimal Decimal::operator-() const {
  if (big_ || small_ == std::numeric_limits<Int128>::min()) return FromBig({-BigAt(exponent_).value}, exponent_);
  Decimal negated = *this;
  negated.small_ = -small_;
  return negated;
}

Decimal operator+(const Decimal& a, const Decimal& b) {
  const int32_t exponent = std::min(a.exponent_, b.exponent_);
  const std::optional<Int128> x = a.SmallAt(exponent);
  const std::optional<Int128> y = b.SmallAt(exponent);
  Int128 sum = 0;
  if (x && y && !__builtin_add_overflow(*x, *y, &sum)) return Decimal(sum, exponent);
  return Decimal::FromBig({a.BigAt(exponent).value + b.BigAt(exponent).value}, exponent);
}

Decimal operator*(const Decimal& a, const Decimal& b) {
  const int32_t exponent = a.exponent_ + b.exponent_;
  Int128 product = 0;
  if (!a.big_ && !b.big_ && !__builtin_mul_overflow(a.small_, b.small_, &product)) return Decimal(product, exponent);
  return Decimal::FromBig({a.BigAt(a.exponent_).value * b.BigAt(b.exponent_).value}, exponent);
}

Decimal Decimal::Divide(const Decimal& dividend, const Decimal& divisor, int32_t places, Rounding rounding) {
  const int32_t dividend_exponent = std::min(dividend.exponent_, divisor.exponent_ - places);
  const int32_t divisor_exponent = dividend_exponent + places;
  const std::optional<Int128> x = dividend.SmallAt(dividend_exponent);
  const std::optional<Int128> y = divisor.SmallAt(divisor_exponent);
  constexpr Int128 kLeast = std::numeric_limits<Int128>::min();
  if (x && y && FitsInt64(*x) && FitsInt64(*y) && *y > 0) {
    return Decimal(DivideRounding(static_cast<int64_t>(*x), static_cast<int64_t>(*y), rounding), -places);
  }
  if (x && y && *x != kLeast && *y != kLeast) return Decimal(DivideRounding(*x, *y, rounding), -places);
  return FromBig(
      {DivideRounding(dividend.BigAt(dividend_exponent).value, divisor.BigAt(divisor_exponent).value, rounding)},
      -places);
}

std::weak_ordering operator<=>(const Decimal& a, const Decimal& b) {
  if (!a.is_finite() || !b.is_finite()) {
    const auto rank = [](const Decimal& number) {
      return number.is_nan() ? 2 : (number.is_finite() ? 0 : number.sign());
    };
    return rank(a) <=> rank(b);
  }
  const int32_t exponent = std::min(a.exponent_, b.exponent_);
  const std::optional<Int128> x = a.SmallAt(exponent);
  const std::optional<Int128> y = b.SmallAt(exponent);
  if (x && y) return *x <=> *y;
  if (a.sign() != b.sign()) return a.sign() <=> b.sign();
  return cmp(a.BigAt(exponent).value, b.BigAt(exponent).value) <=> 0;
}

}  // namespace tieout
