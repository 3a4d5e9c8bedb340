#include "expr/column_trace.h"

#include <algorithm>
#include <utility>

#include "expr/sql_types.h"
#include "values/calendar.h"
#include "values/cell.h"
#include "values/floats.h"

namespace tieout::expr {
namespace {

/// Turns a range of texts into one of the values that are spelled so. Returns false unless it is a single value,
/// because text does not sort as values do.
bool ParsePoint(const Type& type, RowCondition::Range& range) {
  if (!range.is_point()) return false;
  const std::optional<Value> value = ParseAs(type, range.low.value_or(RowCondition::Bound()).value.bytes(), TimeZone());
  if (value) range = RowCondition::Range::At(value->Owned());
  return value.has_value();
}

}  // namespace

std::optional<ColumnTrace> ColumnTrace::AfterCast(const Type& to, const TimeZone& zone) const {
  ColumnTrace after = *this;
  after.type = to;
  if (type.is_numeric()) {
    const bool keeps_value = type.id == TypeId::kFloat
                                 ? to.id == TypeId::kFloat && to.width == 8
                                 : IsAnyNumber(to) || (type.id != TypeId::kDecimal && to.id == TypeId::kInteger);
    return keeps_value ? std::optional(after) : std::nullopt;
  }
  if (!IsDateOrTimestamp(type) || !IsDateOrTimestamp(to)) return std::nullopt;
  // No zone is a day or more from UTC.
  if (type.zoned != to.zoned && !zone.is_utc()) after.slack += kSecondsPerDay;
  if (type.id == TypeId::kDate) return after;
  if (to.id == TypeId::kDate) {
    after.is_cut_to_days = true;
  } else if (IsAnyTimestamp(to)) {
    after.type.scale = type.scale;
  } else if (to.scale < type.scale) {
    ++after.slack;
  }
  return after;
}

RowCondition ColumnTrace::Within(std::vector<RowCondition::Range> ranges, bool admits_null,
                                 const Type& given_as) const {
  const bool tests_values = std::ranges::any_of(ranges, [](const auto& range) { return range.low || range.high; });
  const bool is_spelled = tests_values && given_as.id == TypeId::kText && type.id != TypeId::kText;
  bool is_exact = !tests_values || slack == 0;
  for (RowCondition::Range& range : ranges) {
    if (is_spelled) {
      const std::string text = range.low ? std::string(range.low->value.bytes()) : "";
      if (!ParsePoint(type, range)) return RowCondition::Unknown();
      // A UUID has one spelling in an expression, so that spelling and the value select the same rows.
      is_exact &=
          type.id == TypeId::kUuid && PrintCell(type, range.low.value_or(RowCondition::Bound()).value.bytes()) == text;
    }
    if (slack > 0) range.Widen(slack);
    if (!is_cut_to_days) continue;
    range = range.OfMultiples(Decimal(kSecondsPerDay));
    if (range.high)
      range.high = {.value = {Value::Kind::kInstant, range.high->value.number() + Decimal(kSecondsPerDay)},
                    .is_included = false};
    // A zone may have applied before the cut or after it.
    range.Widen(slack);
  }
  return {.kind = RowCondition::Kind::kRanges,
          .field = field,
          .ranges = std::move(ranges),
          .admits_null = admits_null,
          .is_exact = is_exact};
}

Value ValueOf(const Scalar& scalar, const Type& type) {
  switch (FormOf(type)) {
    case Form::kWhole:
      if (type.id == TypeId::kDate) return {Value::Kind::kInstant, Decimal(Int128{scalar.whole()} * kSecondsPerDay)};
      return type.id == TypeId::kBoolean ? Value::Boolean(scalar.whole() != 0) : Value::Number(Decimal(scalar.whole()));
    case Form::kReal: return Value::Number(Float{.value = scalar.real()}.Meaning());
    case Form::kExact:
      if (type.id == TypeId::kDecimal) return Value::Number(scalar.exact());
      return {type.id == TypeId::kTimestamp ? Value::Kind::kInstant : Value::Kind::kDuration, scalar.exact()};
    case Form::kBytes: break;
  }
  return Value::Holding(type.id == TypeId::kBytes ? Value::Kind::kBytes : Value::Kind::kText,
                        std::string(scalar.text()));
}

}  // namespace tieout::expr
