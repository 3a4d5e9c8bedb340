#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.h"

namespace tieout {

/// Returns 10^n, for n from 0 to 38.
Int128 PowerOfTen(int n);

enum class Rounding : uint8_t { kTowardZero, kFloor, kCeiling, kHalfUp, kHalfEven };

/// Holds an exact number of any length as coefficient × 10^exponent, or NaN or an infinity. It keeps its places (1.50
/// prints as such) but compares by value. Up to 38 digits need no allocation.
class Decimal {
 public:
  /// Text with a larger exponent is not parsed as a number, since subtracting from 1e999999999 would take a gigabyte.
  static constexpr int kMaxWrittenExponent = 9999;

  Decimal() = default;
  explicit Decimal(Int128 coefficient, int32_t exponent = 0) : small_(coefficient), exponent_(exponent) {}

  static Decimal NaN() { return {Form::kNaN, 0}; }
  static Decimal Infinity(bool negative) { return {Form::kInfinite, negative ? -1 : 1}; }
  /// Parses `[+-]digits[.digits][e[+-]digits]`, NaN or an infinity. Leading zeros are allowed here.
  static std::optional<Decimal> Parse(std::string_view text);
  /// Reads the coefficient from a little-endian two's complement integer of any width.
  static Decimal FromBytes(std::string_view bytes, int32_t exponent);

  bool is_finite() const { return form_ == Form::kFinite; }
  bool is_nan() const { return form_ == Form::kNaN; }
  int32_t exponent() const { return exponent_; }
  /// Returns -1, 0 or 1. The sign of NaN is 0.
  int sign() const { return static_cast<int>(small_ > 0) - static_cast<int>(small_ < 0); }
  /// Returns the number of digits in the coefficient, which is 1 for zero.
  int digits() const;
  /// Returns the coefficient, if the number is finite and the coefficient fits.
  std::optional<Int128> coefficient() const { return big_ || !is_finite() ? std::nullopt : std::optional(small_); }

  /// Returns the value × 10^scale, if that is whole and fits.
  std::optional<Int128> Scaled(int scale) const;
  /// Writes the value × 10^scale as `FromBytes` reads it, if that is whole and fits.
  bool StoreScaled(int scale, char* bytes, size_t width) const;
  /// Returns the nearest double.
  double ToDouble() const;
  /// Prints all digits and places, and uses an exponent only to avoid a very long run of zeros.
  std::string ToString() const;
  /// Prints like `ToString`, but writes out the zeros of a whole number.
  std::string ToFullString() const { return (exponent_ > 0 ? Rounded(0, Rounding::kFloor) : *this).ToString(); }
  /// Appends bytes that are equal exactly when the values are.
  void AppendCanonical(std::string& to) const;

  /// Returns the same value without trailing zeros in the coefficient.
  Decimal Normalized() const;
  Decimal Abs() const { return sign() < 0 ? -*this : *this; }
  Decimal TimesPowerOfTen(int32_t power) const;
  /// Rounds to exactly `places` digits after the point. A negative count rounds to tens, hundreds and so on.
  Decimal Rounded(int32_t places, Rounding rounding) const;

  // Arithmetic is exact, and defined for finite values only.
  Decimal operator-() const;
  friend Decimal operator+(const Decimal& a, const Decimal& b);
  friend Decimal operator-(const Decimal& a, const Decimal& b) { return a + -b; }
  friend Decimal operator*(const Decimal& a, const Decimal& b);
  /// Divides, and rounds to `places`. The divisor must not be zero.
  static Decimal Divide(const Decimal& dividend, const Decimal& divisor, int32_t places, Rounding rounding);

  /// The order is total: NaN equals NaN and comes last.
  friend std::weak_ordering operator<=>(const Decimal& a, const Decimal& b);
  friend bool operator==(const Decimal& a, const Decimal& b) { return (a <=> b) == 0; }

 private:
  enum class Form : uint8_t { kFinite, kInfinite, kNaN };
  struct Big;

  Decimal(Form form, int sign) : small_(sign), form_(form) {}
  static Decimal FromBig(Big big, int32_t exponent);
  /// Returns the coefficient rescaled to `exponent`, which must not be above the number's own.
  Big BigAt(int32_t exponent) const;
  std::optional<Int128> SmallAt(int32_t exponent) const;

  /// Holds the coefficient, or only its sign when `big_` holds it.
  Int128 small_ = 0;
  std::shared_ptr<const Big> big_;
  int32_t exponent_ = 0;
  Form form_ = Form::kFinite;
};

}  // namespace tieout
