#include "values/row_condition.h"

namespace tieout {

RowCondition::Range RowCondition::Range::OfMultiples(const Decimal& unit) const {
  const auto moved = [&](const Bound& bound, Rounding inward, Rounding outward, int step) {
    const Decimal count = Decimal::Divide(bound.value.number(), unit, 0, bound.is_included ? inward : outward);
    return Bound{Value(bound.value.kind(), (count + Decimal(bound.is_included ? 0 : step)) * unit)};
  };
  Range range;
  if (low) range.low = moved(*low, Rounding::kCeiling, Rounding::kFloor, 1);
  if (high) range.high = moved(*high, Rounding::kFloor, Rounding::kCeiling, -1);
  return range;
}

void RowCondition::Range::Widen(int64_t seconds) {
  if (low) low->value = Value(low->value.kind(), low->value.number() - Decimal(seconds));
  if (high) high->value = Value(high->value.kind(), high->value.number() + Decimal(seconds));
}

}  // namespace tieout
