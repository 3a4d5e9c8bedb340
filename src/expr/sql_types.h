#pragma once

#include <optional>
#include <string>

#include "expr/scalar.h"
#include "values/type.h"

namespace tieout::expr {

// Expressions use the `Type`s that Spark also has, and two more for values from untyped files: a number and a timestamp
// with any number of digits. A `kInterval` holds only months. The precision of a `kDuration` is the length of its
// smallest unit in seconds, because a date plus whole days is a date, while a date plus hours is a timestamp.

inline const Type kBoolean = Type::Of(TypeId::kBoolean);
inline const Type kInt = Type::Integer(32);
inline const Type kBigint = Type::Integer(64);
inline const Type kNumber = Type::AnyNumber();
inline const Type kDouble = Type::Floating(8);
inline const Type kDate = Type::Of(TypeId::kDate);
inline const Type kTimestamp = Type::Temporal(TypeId::kTimestamp, 6, true);
inline const Type kLocalTimestamp = Type::Temporal(TypeId::kTimestamp, 6, false);
inline const Type kMonths = Type::Of(TypeId::kInterval);
inline const Type kText = Type::Of(TypeId::kText);
inline const Type kBytes = Type::Of(TypeId::kBytes);

inline constexpr int kMostDigits = 38;

Type DurationIn(int64_t unit_seconds, int scale = 6);
/// Returns the timestamp type that keeps every digit of a fraction of a second.
Type AnyTimestamp(bool zoned);
/// Returns a timestamp type, of at least microsecond precision, that holds the values of a date or timestamp type.
Type TimestampFor(const Type& type, bool zoned);

inline bool IsAnyNumber(const Type& type) { return type.id == TypeId::kDecimal && type.precision == 0; }
inline bool IsAnyTimestamp(const Type& type) { return type.id == TypeId::kTimestamp && type.precision < 0; }
inline bool IsInterval(const Type& type) { return type.id == TypeId::kDuration || type.id == TypeId::kInterval; }

Form FormOf(const Type& type);
/// Returns the type that stored cells have in an expression.
Type SqlTypeOf(const Type& stored);
/// Returns Spark's name for the type.
std::string SqlName(const Type& type);
bool SameType(const Type& a, const Type& b);

/// Returns the decimal type that holds every value of an integer type. A decimal type is returned unchanged.
Type AsDecimal(const Type& type);
/// Returns the type to which Spark's ANSI mode coerces two types, if there is one.
std::optional<Type> CommonType(const Type& a, const Type& b);

/// Returns the number as a value of an integer type, or NULL if it does not fit.
Scalar FitInteger(Int128 whole, const Type& type);
/// Rounds the number half up to the scale of a decimal type. Returns NULL if it does not fit.
Scalar FitDecimal(const Decimal& number, const Type& type);
/// Rounds the number to the width of a float type.
inline double FitFloat(double real, const Type& type) { return type.width == 8 ? real : static_cast<float>(real); }

}  // namespace tieout::expr
