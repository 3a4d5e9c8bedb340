#include "values/stored_form.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "values/calendar.h"
#include "values/cell.h"
#include "values/json_value.h"
#include "values/nested.h"

namespace tieout {
namespace {

using MaybeValue = std::optional<Value>;

/// A decimal has no negative zero. A zero with this exponent stands for it, and still equals any other zero.
constexpr int32_t kNegativeZeroExponent = -1;

Value StoredFloat(const Float& number) {
  if (number.value != 0) return Value::Number(number.Meaning());
  return Value::Number(Decimal(0, std::signbit(number.value) ? kNegativeZeroExponent : 0));
}

MaybeValue StoredNumber(const Type& type, const Decimal& number) {
  if (type.id == TypeId::kFloat) {
    const std::optional<Float> exact = Float::StandingFor(number, type.width);
    return exact ? MaybeValue(StoredFloat(*exact)) : std::nullopt;
  }
  if (type.id == TypeId::kDecimal && (type.precision == 0 || !number.is_finite())) return Value::Number(number);
  if (!number.is_finite()) return std::nullopt;
  const Decimal scaled = number.Rounded(type.scale, Rounding::kTowardZero);
  if (scaled != number) return std::nullopt;
  if (type.id == TypeId::kDecimal)
    return scaled.digits() <= type.precision ? MaybeValue(Value::Number(scaled)) : std::nullopt;
  const std::optional<Int128> whole = scaled.Scaled(0);
  const Int128 range = Int128{1} << type.precision;
  const Int128 least = type.id == TypeId::kUnsigned ? 0 : -range / 2;
  return whole && *whole >= least && *whole < least + range ? MaybeValue(Value::Number(scaled)) : std::nullopt;
}

MaybeValue StoredTime(const Type& type, const Value& value, const TimeZone& zone) {
  using enum Value::Kind;
  if (value.kind() == kText) {
    // A local time that its zone skipped is read as text.
    const std::optional<ParsedTimestamp> skipped = ParseTimestamp(value.bytes());
    if (!skipped || !IsDateOrTimestamp(type)) return value;
    return type.zoned ? std::nullopt : StoredTime(type, {kInstant, skipped->seconds}, TimeZone());
  }
  if (value.kind() != (IsDateOrTimestamp(type) ? kInstant : (type.id == TypeId::kTime ? kTime : kDuration)))
    return std::nullopt;
  Decimal seconds = value.number();
  if (value.kind() == kInstant && !type.zoned && !zone.is_utc()) {
    seconds = zone.ToLocal(seconds);
    // Of an hour that occurs twice, a local time names only the first.
    if (zone.ToInstant(seconds) != value.number()) return std::nullopt;
  }
  const std::optional<Int128> units =
      seconds.Scaled(type.id == TypeId::kInterval || type.precision < 0 ? 9 : type.scale);
  if (!units || (type.id == TypeId::kDate && *units % kSecondsPerDay != 0)) return std::nullopt;
  return Value(value.kind(), seconds);
}

MaybeValue StoredJson(const Value& value) {
  if (value.has_bytes() || value.is_temporal()) return std::nullopt;
  // `ParseAs` wraps a lone JSON string or null in an object, under a NULL name.
  const bool is_wrapped =
      value.kind() == Value::Kind::kObject && value.items().size() == 2 && value.items()[0].is_null();
  const Value& inner = is_wrapped ? value.items()[1] : value;
  std::string text = inner.has_bytes() ? "" : inner.ToString();
  if (inner.has_bytes()) AppendJsonString(text, inner.bytes());
  return ParseJson(text) ? MaybeValue(Value::Holding(Value::Kind::kText, std::move(text))) : std::nullopt;
}

MaybeValue StoredItems(const Type& type, const Value& value, const TimeZone& zone) {
  if (value.kind() == Value::Kind::kText && type.id == TypeId::kList) return value;
  if (value.kind() != (type.id == TypeId::kList ? Value::Kind::kList : Value::Kind::kObject)) return std::nullopt;
  const std::span<const Value> given = value.items();
  const bool is_struct = type.id == TypeId::kStruct;
  if (is_struct && given.size() != 2 * type.children.size()) return std::nullopt;
  std::vector<Value> items;
  for (size_t i = 0; i < (is_struct ? type.children.size() : given.size()); ++i) {
    const Field& child = type.children[i % type.children.size()];
    size_t at = is_struct ? 1 : i;
    while (is_struct && at < given.size() && given[at - 1].bytes() != child.name) at += 2;
    if (at >= given.size()) return std::nullopt;
    // A PostgreSQL array may have more dimensions than its type says.
    const bool is_dimension =
        type.id == TypeId::kList && given[at].kind() == Value::Kind::kList && child.type.id < TypeId::kJson;
    MaybeValue item = ToStoredForm(is_dimension ? type : child.type, given[at], zone);
    if (!item) return std::nullopt;
    items.push_back(std::move(*item));
  }
  return Value::List(std::move(items));
}

}  // namespace

Value ReadStoredForm(const Type& type, std::string_view cell) {
  if (type.id == TypeId::kFloat) return StoredFloat(Float::FromBytes(cell));
  if (type.id == TypeId::kJson) return Value::Viewing(Value::Kind::kText, cell);
  if (type.id == TypeId::kInterval) {
    return Value::List({Value::Number(Decimal(Load<int32_t>(cell.data()))),
                        Value::Number(Decimal(Load<int32_t>(cell.data() + 4))),
                        Value::Number(Decimal(Load<int64_t>(cell.data() + 8), -9))});
  }
  if (!type.is_nested()) return ReadCell(type, cell, TimeZone());
  std::vector<Value> items;
  ForEachChild(type, cell, [&](size_t child, std::optional<std::string_view> bytes) {
    items.push_back(bytes ? ReadStoredForm(type.children[child].type, *bytes) : Value());
  });
  return Value::List(std::move(items));
}

std::optional<Value> ToStoredForm(const Type& type, const Value& value, const TimeZone& zone) {
  using enum Value::Kind;
  if (value.is_null()) return value;
  if (type.is_numeric()) return value.kind() == kNumber ? StoredNumber(type, value.number()) : std::nullopt;
  if (type.is_temporal()) return StoredTime(type, value, zone);
  if (type.is_nested()) return StoredItems(type, value, zone);
  switch (type.id) {
    case TypeId::kBoolean: {
      const bool is_flag = value.kind() <= kNumber && (value.number() == Decimal(0) || value.number() == Decimal(1));
      return is_flag ? MaybeValue(Value::Boolean(value.number().sign() != 0)) : std::nullopt;
    }
    case TypeId::kUuid:
      return value.kind() == kBytes && value.bytes().size() == type.width ? MaybeValue(value) : std::nullopt;
    case TypeId::kBytes: return value.kind() == kBytes ? MaybeValue(value) : std::nullopt;
    case TypeId::kText: return value.kind() == kText ? value : Value::Holding(kText, value.ToString());
    case TypeId::kJson: return StoredJson(value);
    default: return std::nullopt;
  }
}

Value MeaningOfInterval(const Value& parts) {
  const Decimal seconds = parts.items()[1].number() * Decimal(kSecondsPerDay) + parts.items()[2].number();
  const Decimal& months = parts.items()[0].number();
  if (months.sign() == 0) return {Value::Kind::kDuration, seconds};
  return Value::Holding(Value::Kind::kText, months.ToString() + " months " + PrintClock(seconds));
}

Float FloatOf(const Type& type, const Decimal& number) {
  if (number.sign() != 0 || number.is_nan()) return Float::Nearest(number, type.width);
  return {.value = number.exponent() == kNegativeZeroExponent ? -0.0 : 0.0, .width = type.width};
}

}  // namespace tieout
