#pragma once

#include <string>
#include <vector>

#include "connectors/sql/client/database.h"
#include "connectors/sql/postgres/connection.h"
#include "connectors/sql/postgres/wire.h"
#include "values/type.h"

namespace tieout::postgres {

/// How one column is asked for, and how it comes.
struct ColumnPlan {
  ResultColumn described;
  Field field;
  /// What stands after SELECT.
  std::string expression;
  /// Of an array: that of its items.
  Wire wire = Wire::kText;
  bool is_array = false;
};

/// It asks the server about the types that are not built in.
std::vector<ColumnPlan> PlanColumns(const std::vector<ResultColumn>& columns, const Database& database,
                                    Connection& connection);

}  // namespace tieout::postgres
