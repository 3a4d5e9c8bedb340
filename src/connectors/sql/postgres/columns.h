#pragma once

#include <string>
#include <vector>

#include "connectors/sql/postgres/connection.h"
#include "connectors/sql/postgres/wire.h"
#include "values/type.h"

namespace tieout::postgres {

/// Says how one column is selected and decoded.
struct ColumnPlan {
  ResultColumn described;
  Field field;
  /// This is the column's entry in the SELECT list, with `{0}` in place of its name.
  std::string conversion;
  /// For an array, this is the form of its items.
  Wire wire = Wire::kText;
  bool is_array = false;
  /// Whether the cells are stored as direct_cells.h describes, rather than as text.
  bool is_direct = false;
};

/// Plans how to read each column. It queries the server about the types that are not built in.
std::vector<ColumnPlan> PlanColumns(const std::vector<ResultColumn>& columns, Connection& connection);

}  // namespace tieout::postgres
