#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "values/decimal.h"

namespace tieout::expr {

/// Says how the values of a type are represented during evaluation.
enum class Form : uint8_t {
  kWhole,  // booleans, integers, dates in days, year-month intervals in months
  kReal,   // floats
  kExact,  // decimals; timestamps, times and durations in seconds
  kBytes,  // text, bytes and nested cells
};

/// Holds one value in the `Form` of its static type, or NULL. Unlike `Value`, it keeps floats binary, because Spark's
/// arithmetic on them is binary.
class Scalar {
 public:
  Scalar() = default;
  template <std::integral Whole>
  Scalar(Whole whole) : held_(static_cast<int64_t>(whole)) {}
  Scalar(double real) : held_(real) {}
  Scalar(Decimal exact) : held_(std::move(exact)) {}
  Scalar(std::string text) : held_(std::move(text)) {}
  /// Copies the text.
  Scalar(std::string_view text) : held_(std::string(text)) {}
  template <typename T>
  Scalar(std::optional<T> maybe) : Scalar(maybe ? Scalar(std::move(*maybe)) : Scalar()) {}

  /// Views text without copying it. Use it only for the cells of a batch, which outlive all values computed from them.
  static Scalar Viewing(std::string_view cell) {
    Scalar scalar;
    scalar.held_.emplace<std::string_view>(cell);
    return scalar;
  }

  bool is_null() const { return held_.index() == 0; }
  int64_t whole() const { return std::get<int64_t>(held_); }
  double real() const { return std::get<double>(held_); }
  const Decimal& exact() const { return std::get<Decimal>(held_); }
  std::string_view text() const {
    const auto* view = std::get_if<std::string_view>(&held_);
    return view != nullptr ? *view : std::get<std::string>(held_);
  }

  friend int Compare(const Scalar& a, const Scalar& b);

 private:
  std::variant<std::monostate, int64_t, double, Decimal, std::string_view, std::string> held_;
};

using Scalars = std::vector<Scalar>;

constexpr int SignOf(auto ordering) { return static_cast<int>(ordering > 0) - static_cast<int>(ordering < 0); }

/// NaN equals NaN and comes last.
inline int Compare(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return static_cast<int>(std::isnan(a)) - static_cast<int>(std::isnan(b));
  return SignOf(a <=> b);
}

/// Returns -1, 0 or 1. The values must have the same form, and neither may be NULL.
inline int Compare(const Scalar& a, const Scalar& b) {
  if (std::holds_alternative<int64_t>(a.held_)) return SignOf(a.whole() <=> b.whole());
  if (std::holds_alternative<Decimal>(a.held_)) return SignOf(a.exact() <=> b.exact());
  if (std::holds_alternative<double>(a.held_)) return Compare(a.real(), b.real());
  return SignOf(a.text() <=> b.text());
}

}  // namespace tieout::expr
