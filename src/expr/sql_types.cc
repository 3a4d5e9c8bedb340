#include "expr/sql_types.h"

#include <fmt/format.h>

#include <algorithm>

namespace tieout::expr {
namespace {

Type CommonNumber(const Type& a, const Type& b) {
  if (a.id == TypeId::kFloat || b.id == TypeId::kFloat) return kDouble;
  if (a.id == TypeId::kInteger && b.id == TypeId::kInteger) return a.precision > b.precision ? a : b;
  if (IsAnyNumber(a) || IsAnyNumber(b)) return kNumber;
  const Type x = AsDecimal(a);
  const Type y = AsDecimal(b);
  const int whole_digits = std::max(x.precision - x.scale, y.precision - y.scale);
  const int scale = std::min(std::max(x.scale, y.scale), kMostDigits - whole_digits);
  return Type::FixedDecimal(whole_digits + scale, scale);
}

std::optional<Type> BesideText(const Type& other) {
  if (other.is_nested() || IsInterval(other)) return std::nullopt;
  if (other.id == TypeId::kInteger) return kBigint;
  if (other.is_numeric() && !IsAnyNumber(other)) return kDouble;
  return other.id == TypeId::kTimestamp ? TimestampFor(other, other.zoned) : other;
}

}  // namespace

Type DurationIn(int64_t unit_seconds, int scale) {
  Type type = Type::Temporal(TypeId::kDuration, scale);
  type.precision = static_cast<int32_t>(unit_seconds);
  return type;
}

Type AnyTimestamp(bool zoned) {
  Type type = Type::ForText("timestamp");
  type.zoned = zoned;
  return type;
}

Type TimestampFor(const Type& type, bool zoned) {
  if (IsAnyTimestamp(type)) return AnyTimestamp(zoned);
  Type timestamp = Type::Temporal(TypeId::kTimestamp, type.is_temporal() ? std::max(type.scale, 6) : 6, zoned);
  // Nanoseconds need 16 bytes, because eight bytes reach only to the year 2262.
  if (timestamp.scale > 6) timestamp.width = 16;
  return timestamp;
}

Form FormOf(const Type& type) {
  switch (type.id) {
    case TypeId::kBoolean:
    case TypeId::kInteger:
    case TypeId::kDate:
    case TypeId::kInterval: return Form::kWhole;
    case TypeId::kFloat: return Form::kReal;
    case TypeId::kDecimal:
    case TypeId::kTimestamp:
    case TypeId::kTime:
    case TypeId::kDuration: return Form::kExact;
    default: return Form::kBytes;
  }
}

Type SqlTypeOf(const Type& stored) {
  switch (stored.id) {
    case TypeId::kUnsigned: return stored.width == 8 ? Type::FixedDecimal(20, 0) : Type::Integer(2 * stored.precision);
    case TypeId::kDecimal:
      if (stored.precision > kMostDigits || stored.scale < 0 || stored.scale > stored.precision) return kNumber;
      return Type::FixedDecimal(stored.precision, stored.scale);
    case TypeId::kFloat: return Type::Floating(std::max(stored.width, 4U));
    case TypeId::kTimestamp: return TimestampFor(stored, stored.zoned);
    case TypeId::kTime: return Type::Temporal(TypeId::kTime, std::max(stored.scale, 6));
    case TypeId::kDuration: return DurationIn(1, std::max(stored.scale, 6));
    case TypeId::kInterval:
    case TypeId::kUuid:
    case TypeId::kJson: return kText;
    default: return stored;
  }
}

std::string SqlName(const Type& type) {
  switch (type.id) {
    case TypeId::kInteger:
      if (type.precision <= 16) return type.precision == 8 ? "tinyint" : "smallint";
      return type.precision == 32 ? "int" : "bigint";
    case TypeId::kTimestamp: return type.zoned ? "timestamp" : "timestamp_ntz";
    case TypeId::kTime: return "time";
    case TypeId::kDuration: return "day-time interval";
    case TypeId::kInterval: return "year-month interval";
    case TypeId::kText: return "string";
    case TypeId::kBytes: return "binary";
    case TypeId::kList: return fmt::format("array<{}>", SqlName(SqlTypeOf(type.children[0].type)));
    default: return type.Name();
  }
}

bool SameType(const Type& a, const Type& b) {
  return a.StoredLike(b) && a.precision == b.precision && a.Name() == b.Name() && a.zoned == b.zoned;
}

Type AsDecimal(const Type& type) {
  if (type.id != TypeId::kInteger) return type;
  if (type.precision <= 16) return Type::FixedDecimal(type.precision == 8 ? 3 : 5, 0);
  return Type::FixedDecimal(type.precision == 32 ? 10 : 20, 0);
}

std::optional<Type> CommonType(const Type& a, const Type& b) {
  if (b.id == TypeId::kNull || SameType(a, b)) return a;
  if (a.id == TypeId::kNull) return b;
  if (a.id == TypeId::kText || b.id == TypeId::kText) return BesideText(a.id == TypeId::kText ? b : a);
  if (a.is_numeric() && b.is_numeric()) return CommonNumber(a, b);
  if (IsDateOrTimestamp(a) && IsDateOrTimestamp(b)) {
    const bool first_is_finer = IsAnyTimestamp(a) || (!IsAnyTimestamp(b) && a.scale > b.scale);
    return TimestampFor(first_is_finer ? a : b, a.zoned || b.zoned);
  }
  if (a.id != b.id || a.is_nested()) return std::nullopt;
  Type finer = a.scale > b.scale ? a : b;
  finer.precision = std::min(a.precision, b.precision);
  return finer;
}

Scalar FitInteger(Int128 whole, const Type& type) {
  const Int128 bound = Int128{1} << (type.precision - 1);
  return whole >= -bound && whole < bound ? Scalar(static_cast<int64_t>(whole)) : Scalar();
}

Scalar FitDecimal(const Decimal& number, const Type& type) {
  if (IsAnyNumber(type)) return number;
  if (!number.is_finite()) return {};
  Decimal rounded = number.exponent() == -type.scale ? number : number.Rounded(type.scale, Rounding::kHalfUp);
  const std::optional<Int128> coefficient = rounded.coefficient();
  const Int128 bound = PowerOfTen(type.precision);
  return coefficient && *coefficient < bound && *coefficient > -bound ? Scalar(std::move(rounded)) : Scalar();
}

}  // namespace tieout::expr
