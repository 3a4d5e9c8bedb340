#include "checks/types/types.h"

namespace tieout {

const std::vector<CheckType>& CheckType::All() {
  static const std::vector<CheckType> kTypes = {DataDiffType(),
                                                ReplicaType(),
                                                FillRateType(),
                                                CrossRowCountType(),
                                                AggregateType("row_count"),
                                                AggregateType("sum"),
                                                AggregateType("min"),
                                                AggregateType("max"),
                                                AggregateType("numeric"),
                                                NotEmptyType(false),
                                                NotEmptyType(true),
                                                AggregationComparisonType(),
                                                MembershipType(true),
                                                MembershipType(false),
                                                EqualToFieldType(),
                                                VolumetricType(),
                                                AnomalyType()};
  return kTypes;
}

}  // namespace tieout
