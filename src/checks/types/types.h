#pragma once

#include <string>

#include "checks/check.h"

namespace tieout {

// A new type takes a file in this folder, a line here, and an entry in types.cc.

CheckType DataDiffType();
CheckType ReplicaType();
CheckType FillRateType();
CheckType CrossRowCountType();
/// Returns the type for `name`, which is `row_count`, `sum`, `min`, `max` or `numeric`.
CheckType AggregateType(const std::string& name);
CheckType NotEmptyType(bool as_share);
CheckType AggregationComparisonType();
CheckType MembershipType(bool must_exist);
CheckType EqualToFieldType();
CheckType VolumetricType();
CheckType AnomalyType();

}  // namespace tieout
