// An input is two lines. Each is read as every type and in every notation, and the first also as a stored cell.

#include <cstdlib>

#include "support/input.h"
#include "support/target.h"
#include "values/calendar.h"
#include "values/cell.h"
#include "values/json_value.h"
#include "values/mixed.h"
#include "values/notation.h"

namespace tieout::fuzz {
namespace {

const std::vector<Type>& Types() {
  static const std::vector<Type> kTypes = {Type::Of(TypeId::kBoolean),
                                           Type::Integer(32),
                                           Type::Integer(64, /*is_signed=*/false),
                                           Type::FixedDecimal(18, 2),
                                           Type::FixedDecimal(38, 10),
                                           Type::FixedDecimal(76, 20),
                                           Type::Floating(2),
                                           Type::Floating(4),
                                           Type::Floating(8),
                                           Type::Of(TypeId::kDate),
                                           Type::Temporal(TypeId::kTimestamp, 9),
                                           Type::Temporal(TypeId::kTimestamp, 6, /*zoned=*/true),
                                           Type::Temporal(TypeId::kTime, 6),
                                           Type::Temporal(TypeId::kDuration, 6),
                                           Type::Of(TypeId::kUuid),
                                           Type::Of(TypeId::kJson),
                                           MixedType()};
  return kTypes;
}

void CheckCell(const Type& type, std::string_view cell) {
  const Value value = ReadCell(type, cell, {});
  Require(ParseAs(type, PrintCell(type, cell), {}) == value, "a printed cell reads back as its value");
  std::string stored(type.width, '\0');
  Require(StoreCell(type, value, stored.data()) && ReadCell(type, stored, {}) == value, "a cell's value can be stored");
}

void CheckType(const Type& type, std::string_view first, std::string_view second) {
  // Times are skipped, because most byte patterns are not a valid time of day.
  if (type.width > 0 && first.size() == type.width && type.id != TypeId::kTime) CheckCell(type, first);
  const std::optional<Value> value = ParseAs(type, first, {});
  if (!value) return;
  PrintAs(type, *value);
  if (std::string cell(type.width, '\0'); type.width > 0 && StoreCell(type, *value, cell.data())) {
    Require(ReadCell(type, cell, {}) == *value, "storing a value does not round it");
    CheckCell(type, cell);
  }
  const Value other = ParseAs(type, second, {}).value_or(Value());
  std::string canonical;
  std::string other_canonical;
  value->AppendCanonical(canonical);
  other.AppendCanonical(other_canonical);
  Require((canonical == other_canonical) == (*value == other), "what is hashed is equal exactly when values are");
  Require((*value < other) == (other > *value), "the order is the same from both sides");
}

void CheckNumbers(std::string_view first, std::string_view second) {
  const std::optional<Decimal> a = Decimal::Parse(first);
  const std::optional<Decimal> b = Decimal::Parse(second);
  if (a && std::abs(a->exponent()) <= Decimal::kMaxWrittenExponent)
    Require(Decimal::Parse(a->ToString()) == a, "a printed number reads back as itself");
  if (!a || !b || !a->is_finite() || !b->is_finite()) return;
  Require(*a + *b - *b == *a && ((*a - *b).sign() < 0) == (*a < *b), "sums are exact");
  Require(b->sign() == 0 || Decimal::Divide(*a * *b, *b, -a->exponent(), Rounding::kFloor) == *a, "products are exact");
}

void CheckJson(std::string_view text) {
  const std::optional<Value> value = ParseJson(text);
  // A number at the edge of what the parser takes may be printed just beyond it.
  if (value && value->has_items())
    Require(ParseJson(value->ToString()).value_or(*value) == *value, "printed JSON reads back as itself");
}

void CheckNotations(std::string_view text, std::string_view format) {
  for (const char mark : {'.', ','}) {
    if (const std::optional<NumberStyle> style = NumberStyle::Of(text, mark))
      Require(style->ToPlain(text).has_value(), "a number is in the style that was found in it");
  }
  for (const DateOrder order : {DateOrder::kYearFirst, DateOrder::kDayFirst, DateOrder::kMonthFirst}) {
    if (const std::optional<DateStyle> style = DateStyle::Of(text, order))
      Require(ParseTimestamp(style->ToPlain(text).value_or("")).has_value(), "a date's plain form is a date");
  }
  if (format.starts_with('%')) DateStyle::OfFormat(std::string(format)).ToPlain(text);
}

}  // namespace

void Values(std::string_view input) {
  static const TimeZone kZone = TimeZone::Named("America/New_York");
  const std::string_view first = TakeUntil(input, '\n');
  for (const Type& type : Types()) CheckType(type, first, input);
  ParseAs(Type::Of(TypeId::kDate), first, kZone);
  CheckNumbers(first, input);
  CheckJson(first);
  CheckNotations(first, input);
}

}  // namespace tieout::fuzz
