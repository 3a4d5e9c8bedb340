#include <algorithm>
#include <cmath>
#include <numbers>

#include "expr/function_table.h"
#include "values/floats.h"

namespace tieout::expr {
namespace {

Function OfDouble(std::string_view names, Scalar (*function)(double)) {
  return Plain(names, {kDouble}, kDouble, [function](Arguments arguments) { return function(arguments[0].real()); });
}

Scalar Logarithm(double real, double (*function)(double)) { return real <= 0 ? Scalar() : Scalar(function(real)); }

Scalar LogarithmToBase(Arguments arguments) {
  if (arguments.size() == 1) return Logarithm(arguments[0].real(), std::log);
  if (arguments[0].real() <= 0 || arguments[1].real() <= 0) return {};
  return std::log(arguments[1].real()) / std::log(arguments[0].real());
}

/// Returns the type of a rounded number. A decimal gains one integer digit, since rounding may carry.
Type RoundedType(const Type& type, int places) {
  if (type.id != TypeId::kDecimal || IsAnyNumber(type)) return type;
  const int scale = std::clamp(places, 0, type.scale);
  const int whole_digits = std::max(type.precision - type.scale, -places) + 1;
  return Type::FixedDecimal(std::min(whole_digits + scale, kMostDigits), scale);
}

Scalar Round(const Scalar& value, const Type& type, int places, Rounding rounding) {
  if (type.id == TypeId::kFloat) {
    return Float::Nearest(Float{.value = value.real()}.Shortest().Rounded(places, rounding), type.width).value;
  }
  if (type.id == TypeId::kDecimal) {
    return FitDecimal(value.exact().exponent() >= -places ? value.exact() : value.exact().Rounded(places, rounding),
                      type);
  }
  if (places >= 0) return value;
  const std::optional<Int128> whole = Decimal(value.whole()).Rounded(places, rounding).Scaled(0);
  return whole ? FitInteger(*whole, type) : Scalar();
}

NodePtr BindRound(Call& call, Rounding rounding) {
  call.WantNumber(0);
  int places = 0;
  if (call.size() == 2) {
    call.Want(1, kInt);
    const Scalar* constant = call[1]->constant();
    if (constant == nullptr) FailAt(call[1]->offset(), "the number of places has to be a constant");
    if (!constant->is_null()) {
      places = static_cast<int>(
          std::clamp<int64_t>(constant->whole(), -Decimal::kMaxWrittenExponent, Decimal::kMaxWrittenExponent));
    }
  }
  const Type type = RoundedType(call.type(0), places);
  return call.Apply(type, [=](Arguments arguments) {
    Scalar rounded = Round(arguments[0], type, places, rounding);
    if (rounded.is_null()) Reject(fmt::format("the result is out of range for {}", SqlName(type)));
    return rounded;
  });
}

/// Binds `floor` or `ceil`. Unlike `round`, they turn floats into exact numbers.
NodePtr BindFloorOrCeiling(Call& call, Rounding rounding) {
  call.WantNumber(0);
  const Type type = call.type(0);
  if (call.size() == 2 && type.id != TypeId::kDecimal) {
    call.Cast(0, type.id == TypeId::kInteger
                     ? AsDecimal(type)
                     : (type.width == 8 ? Type::FixedDecimal(30, 15) : Type::FixedDecimal(14, 7)));
  }
  if (call.type(0).id == TypeId::kDecimal) return BindRound(call, rounding);
  if (type.id == TypeId::kInteger) return call.binding().Cast(call[0], kBigint);
  return call.Apply(kBigint, [rounding](Arguments arguments) -> int64_t {
    const double whole =
        rounding == Rounding::kFloor ? std::floor(arguments[0].real()) : std::ceil(arguments[0].real());
    // As in Java's cast from double to long, NaN becomes 0 and values out of range are clamped.
    if (std::isnan(whole)) return 0;
    return whole >= 0x1p63 ? INT64_MAX : static_cast<int64_t>(std::max(whole, -0x1p63));
  });
}

NodePtr BindIsNan(Call& call) {
  call.Want(0, kDouble);
  const auto kernel = [](Arguments arguments) { return !arguments[0].is_null() && std::isnan(arguments[0].real()); };
  return call.Apply(kBoolean, kernel, Nulls::kPassToKernel);
}

NodePtr BindNanvl(Call& call) {
  for (const size_t index : {0, 1}) {
    if (call.type(index).id != TypeId::kFloat) call.Want(index, kDouble);
  }
  return call.Invoke("if", {call.Invoke("isnan", {call[0]}), call[1], call[0]});
}

Scalar Power(Arguments arguments) {
  const double base = arguments[0].real();
  const double exponent = arguments[1].real();
  // For a base of ±1 and an exponent that is not finite, Java returns NaN where C may return 1.
  return std::abs(base) == 1 && !std::isfinite(exponent) ? std::nan("") : std::pow(base, exponent);
}

}  // namespace

Functions MathFunctions() {
  return {
      {"round", 1, 2, [](Call& call) { return BindRound(call, Rounding::kHalfUp); }},
      {"bround", 1, 2, [](Call& call) { return BindRound(call, Rounding::kHalfEven); }},
      {"floor", 1, 2, [](Call& call) { return BindFloorOrCeiling(call, Rounding::kFloor); }},
      {"ceil,ceiling", 1, 2, [](Call& call) { return BindFloorOrCeiling(call, Rounding::kCeiling); }},
      {"isnan", 1, 1, BindIsNan},
      {"nanvl", 2, 2, BindNanvl, true},
      OfDouble("sign,signum", [](double x) -> Scalar { return x == 0 || std::isnan(x) ? x : std::copysign(1.0, x); }),
      OfDouble("sqrt", [](double x) -> Scalar { return std::sqrt(x); }),
      OfDouble("cbrt", [](double x) -> Scalar { return std::cbrt(x); }),
      OfDouble("exp", [](double x) -> Scalar { return std::exp(x); }),
      OfDouble("ln", [](double x) { return Logarithm(x, std::log); }),
      OfDouble("log10", [](double x) { return Logarithm(x, std::log10); }),
      OfDouble("log2", [](double x) { return Logarithm(x, [](double y) { return std::log(y) / std::numbers::ln2; }); }),
      Plain("log", {kDouble, kDouble}, kDouble, LogarithmToBase, 1),
      Plain("pow,power", {kDouble, kDouble}, kDouble, Power),
      Plain("pi", {}, kDouble, [](Arguments /*none*/) { return std::numbers::pi; }),
  };
}

}  // namespace tieout::expr
