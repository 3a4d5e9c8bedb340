#include "connectors/snapshots/pruning.h"

#include <algorithm>

#include "values/cell.h"

namespace tieout {
namespace {

/// Returns whether no value up to `upper` reaches `lower`.
bool LiesBelow(const Value& upper, const Value& lower, bool may_touch) {
  return upper.kind() == lower.kind() && (may_touch ? upper < lower : upper <= lower);
}

}  // namespace

ValueBounds ValueBounds::OfConstant(const Type& type, const std::optional<std::string>& cell) {
  if (!cell) return {.may_hold_values = false};
  // A filter widens a float to a double, which is not the number that the float is compared as.
  if (type.id == TypeId::kFloat || type.id >= TypeId::kJson) return {.may_hold_nulls = false};
  const Value value = ReadCell(type, *cell, TimeZone()).Owned();
  return {.least = value, .greatest = value, .may_hold_nulls = false};
}

void ValueBounds::Narrow(const ValueBounds& other) {
  if (other.least && (!least || *least < *other.least)) least = other.least;
  if (other.greatest && (!greatest || *other.greatest < *greatest)) greatest = other.greatest;
  may_hold_nulls &= other.may_hold_nulls;
  may_hold_values &= other.may_hold_values;
}

bool MayMeet(const RowCondition& condition, const std::function<ValueBounds(int field)>& bounds_of) {
  const auto may_meet = [&](const RowCondition& part) { return MayMeet(part, bounds_of); };
  if (condition.kind == RowCondition::Kind::kAllOf) return std::ranges::all_of(condition.parts, may_meet);
  if (condition.kind == RowCondition::Kind::kAnyOf) return std::ranges::any_of(condition.parts, may_meet);
  const ValueBounds bounds = bounds_of(condition.field);
  const auto overlaps = [&](const RowCondition::Range& range) {
    return !(range.low && bounds.greatest && LiesBelow(*bounds.greatest, range.low->value, range.low->is_included)) &&
           !(range.high && bounds.least && LiesBelow(range.high->value, *bounds.least, range.high->is_included));
  };
  return (condition.admits_null && bounds.may_hold_nulls) ||
         (bounds.may_hold_values && std::ranges::any_of(condition.ranges, overlaps));
}

std::set<int> FieldsTestedBy(const RowCondition& condition) {
  if (condition.kind == RowCondition::Kind::kRanges) return {condition.field};
  std::set<int> fields;
  for (const RowCondition& part : condition.parts) fields.merge(FieldsTestedBy(part));
  return fields;
}

}  // namespace tieout
