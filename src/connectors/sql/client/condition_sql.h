#pragma once

#include <functional>
#include <string>
#include <vector>

#include "connectors/sql/client/sql_dialect.h"
#include "values/row_condition.h"
#include "values/type.h"

namespace tieout {

/// Holds SQL that selects all the rows that a condition does, and perhaps more.
struct ConditionSql {
  /// Returns the SQL for a field's value, or "" if the server cannot compare it as tieout does.
  using ValueOfField = std::function<std::string(int field)>;

  static ConditionSql Of(const RowCondition& condition, const SqlDialect& dialect, const std::vector<Field>& fields,
                         const ValueOfField& value_of);

  /// This is empty if it selects every row. It can be joined to other conditions by AND.
  std::string text = {};
  /// Is true if it selects no more rows than the tests that the condition stands for.
  bool is_exact = true;
};

}  // namespace tieout
