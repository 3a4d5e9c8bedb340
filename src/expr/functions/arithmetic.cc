#include <algorithm>
#include <cmath>
#include <utility>

#include "expr/function_table.h"
#include "expr/functions/time_arithmetic.h"
#include "values/floats.h"

namespace tieout::expr {
namespace {

enum class Operation : uint8_t { kAdd, kSubtract, kMultiply, kDivide, kQuotient, kRemainder, kModulo };
using enum Operation;

constexpr bool Divides(Operation operation) { return operation >= kDivide; }

/// Applies Spark's rule for a result of more than 38 digits: the scale shrinks, but not below six places, to make room
/// for the integer part.
Type WithinMostDigits(int precision, int scale) {
  if (precision <= kMostDigits) return Type::FixedDecimal(precision, scale);
  return Type::FixedDecimal(kMostDigits, std::max(kMostDigits - (precision - scale), std::min(scale, 6)));
}

/// Returns a node's type as a decimal. An integer literal gets only as many digits as it has.
Type DecimalTypeOf(const Node& node) {
  if (!node.is_literal() || node.type().id != TypeId::kInteger) return AsDecimal(node.type());
  return Type::FixedDecimal(Decimal(node.constant()->whole()).digits(), 0);
}

Type DecimalResult(Operation operation, const Type& a, const Type& b) {
  if (IsAnyNumber(a) || IsAnyNumber(b)) return kNumber;
  const int scale = std::max(a.scale, b.scale);
  const auto [fewer, more] = std::minmax({a.precision - a.scale, b.precision - b.scale});
  if (operation == kAdd || operation == kSubtract) return WithinMostDigits(more + scale + 1, scale);
  if (operation == kMultiply) return WithinMostDigits(a.precision + b.precision + 1, a.scale + b.scale);
  if (operation != kDivide) return WithinMostDigits(fewer + scale, scale);
  const int places = std::max(6, a.scale + b.precision + 1);
  return WithinMostDigits(a.precision - a.scale + b.scale + places, places);
}

/// Divides exactly if the quotient terminates, and otherwise to as many digits as IEEE's decimal128 has.
Decimal DivideFreely(const Decimal& a, const Decimal& b) {
  constexpr int kSignificantDigits = 34;
  // A terminating quotient gains a place for each factor 2 or 5 of the divisor, which is under four for each digit.
  const Decimal divisor = b.Normalized();
  const int places = divisor.exponent() - a.exponent() + (divisor.Abs().coefficient() == 1 ? 0 : 4 * divisor.digits());
  const Decimal quotient = Decimal::Divide(a, b, places, Rounding::kTowardZero);
  if (quotient * b == a) return quotient.Normalized();
  const int magnitude = a.digits() + a.exponent() - b.digits() - b.exponent();
  return Decimal::Divide(a, b, std::max(kSignificantDigits - magnitude, 6), Rounding::kHalfUp);
}

Int128 Remainder(Int128 a, Int128 b) { return a % b; }
double Remainder(double a, double b) { return std::fmod(a, b); }
Decimal Remainder(const Decimal& a, const Decimal& b) {
  return a - Decimal::Divide(a, b, 0, Rounding::kTowardZero) * b;
}

Int128 Ratio(Int128 a, Int128 b, const Type& /*result*/) { return a / b; }
double Ratio(double a, double b, const Type& /*result*/) { return a / b; }
Decimal Ratio(const Decimal& a, const Decimal& b, const Type& result) {
  if (IsAnyNumber(result)) return DivideFreely(a, b);
  return Decimal::Divide(a, b, result.scale, result.id == TypeId::kInteger ? Rounding::kTowardZero : Rounding::kHalfUp);
}

template <typename Number>
Number Work(Operation operation, const Number& a, const Number& b, const Type& result) {
  switch (operation) {
    case kAdd: return a + b;
    case kSubtract: return a - b;
    case kMultiply: return a * b;
    case kDivide:
    case kQuotient: return Ratio(a, b, result);
    case kRemainder:
    case kModulo: break;
  }
  const Number rest = Remainder(a, b);
  return operation == kModulo && rest < Number() ? Remainder(rest + b, b) : rest;
}

/// Applies the operation, and returns NULL if the result does not fit its type.
Scalar Calculate(Operation operation, Form form, const Scalar& a, const Scalar& b, const Type& result) {
  if (form == Form::kWhole) return FitInteger(Work<Int128>(operation, a.whole(), b.whole(), result), result);
  if (form == Form::kReal) return FitFloat(Work(operation, a.real(), b.real(), result), result);
  // An untyped file may hold NaN and the infinities.
  const Decimal exact =
      a.exact().is_finite() && b.exact().is_finite()
          ? Work(operation, a.exact(), b.exact(), result)
          : Float{.value = Work(operation, a.exact().ToDouble(), b.exact().ToDouble(), result)}.Shortest();
  if (result.id != TypeId::kInteger) return FitDecimal(exact, result);
  const std::optional<Int128> whole = exact.Scaled(0);
  return whole ? FitInteger(*whole, result) : Scalar();
}

/// Brings both operands to one form, and returns the type of the result.
Type PrepareOperands(Call& call, Operation operation) {
  for (const size_t index : {0, 1}) {
    if (call[index]->inferred()) call.WantNumber(index);
  }
  for (const size_t index : {0, 1}) {
    const bool takes_after_other = call.type(index).id == TypeId::kText || call.type(index).id == TypeId::kNull;
    if (!takes_after_other || !call.type(1 - index).is_numeric()) call.WantNumber(index);
  }
  Type common = call.Common({0, 1});
  for (const size_t index : {0, 1}) {
    if (!call.type(index).is_numeric()) call.Cast(index, common);
  }
  if (operation == kQuotient && common.id == TypeId::kFloat) call.RefuseTypes();
  if (common.id == TypeId::kDecimal) {
    const Type result = DecimalResult(operation, DecimalTypeOf(*call[0]), DecimalTypeOf(*call[1]));
    for (const size_t index : {0, 1}) {
      if (call.type(index).id == TypeId::kInteger) call.Cast(index, kNumber);
    }
    return operation == kQuotient ? kBigint : result;
  }
  if (operation == kDivide) common = kDouble;
  call.WantAll(common);
  return operation == kQuotient ? kBigint : common;
}

NodePtr BindArithmetic(Call& call, Operation operation, Misfit misfit) {
  if (call.apparent_type(0).is_temporal() || call.apparent_type(1).is_temporal()) {
    if (operation > kDivide) call.RefuseTypes();
    return operation <= kSubtract ? BindTimeSum(call, operation == kSubtract)
                                  : BindIntervalProduct(call, operation == kDivide);
  }
  const Type result = PrepareOperands(call, operation);
  const Form form = FormOf(call.type(0));
  const Scalar zero = *call.binding().Cast(call.Literal(kInt, 0), call.type(1))->constant();
  return call.Apply(result, [=](Arguments arguments) {
    const bool by_zero = Divides(operation) && Compare(arguments[1], zero) == 0;
    Scalar value = by_zero ? Scalar() : Calculate(operation, form, arguments[0], arguments[1], result);
    if (value.is_null() && misfit == Misfit::kFail) {
      Reject(by_zero
                 ? "division by zero; try_divide and try_mod give NULL for it"
                 : fmt::format("the result is out of range for {}; CAST an operand to a wider type", SqlName(result)));
    }
    return value;
  });
}

Function Arithmetic(std::string_view names, Operation operation, Misfit misfit = Misfit::kFail) {
  return {names, 2, 2, [=](Call& call) { return BindArithmetic(call, operation, misfit); }};
}

/// Binds `-x`, or the absolute value if `only_negative` is set.
NodePtr BindNegation(Call& call, bool only_negative) {
  if (!IsInterval(call.type(0))) call.WantNumber(0);
  const Type& type = call.type(0);
  return call.Apply(type,
                    [only_negative, form = FormOf(type),
                     range = type.id == TypeId::kInteger ? type : kInt](Arguments arguments) -> Scalar {
                      const Scalar& value = arguments[0];
                      if (form == Form::kReal) return only_negative ? std::abs(value.real()) : -value.real();
                      if (form == Form::kExact) return only_negative ? value.exact().Abs() : -value.exact();
                      Scalar whole =
                          only_negative && value.whole() >= 0 ? value : FitInteger(-Int128{value.whole()}, range);
                      if (whole.is_null()) Reject(fmt::format("the result is out of range for {}", SqlName(range)));
                      return whole;
                    });
}

NodePtr BindPositive(Call& call) {
  if (!IsInterval(call.type(0))) call.WantNumber(0);
  return call[0];
}

Function Bitwise(std::string_view name, size_t operands, const Kernel& kernel) {
  return {name, operands, operands, [kernel](Call& call) {
            for (size_t index = 0; index < call.size(); ++index) {
              if (call[index]->inferred()) call.Cast(index, kBigint);
            }
            const Type type = call.Align();
            if (type.id != TypeId::kInteger) call.RefuseTypes();
            return call.Apply(type, kernel);
          }};
}

}  // namespace

Functions ArithmeticFunctions() {
  return {
      Arithmetic("+", kAdd),
      Arithmetic("-", kSubtract),
      Arithmetic("*", kMultiply),
      Arithmetic("/", kDivide),
      Arithmetic("div", kQuotient),
      Arithmetic("%,mod", kRemainder),
      Arithmetic("pmod", kModulo),
      Arithmetic("try_add", kAdd, Misfit::kNull),
      Arithmetic("try_subtract", kSubtract, Misfit::kNull),
      Arithmetic("try_multiply", kMultiply, Misfit::kNull),
      Arithmetic("try_divide", kDivide, Misfit::kNull),
      Arithmetic("try_mod", kRemainder, Misfit::kNull),
      {"negative", 1, 1, [](Call& call) { return BindNegation(call, false); }},
      {"abs", 1, 1, [](Call& call) { return BindNegation(call, true); }},
      {"positive", 1, 1, BindPositive},
      Bitwise("&", 2, [](Arguments arguments) { return arguments[0].whole() & arguments[1].whole(); }),
      Bitwise("|", 2, [](Arguments arguments) { return arguments[0].whole() | arguments[1].whole(); }),
      Bitwise("^", 2, [](Arguments arguments) { return arguments[0].whole() ^ arguments[1].whole(); }),
      Bitwise("~", 1, [](Arguments arguments) { return ~arguments[0].whole(); }),
  };
}

}  // namespace tieout::expr
