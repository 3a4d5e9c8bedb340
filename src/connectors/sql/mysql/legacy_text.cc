#include "connectors/sql/mysql/legacy_text.h"

#include <algorithm>

#include "connectors/sql/mysql/statement.h"

namespace tieout::mysql {

void FindLegacyText(Connection& connection, const std::string& query, std::vector<ColumnPlan>& plans) {
  if (std::ranges::count(plans, Wire::kText, &ColumnPlan::wire) == 0) return;
  // The server reports a column's own character set only while the conversion of results is turned off.
  connection.Query("SET character_set_results = NULL");
  const std::vector<ColumnPlan> stored = Statement(connection, query).Columns();
  connection.Query("SET character_set_results = utf8mb4");
  for (size_t i = 0; i < std::min(plans.size(), stored.size()); ++i) plans[i].is_legacy_text = stored[i].is_legacy_text;
}

}  // namespace tieout::mysql
