#pragma once

#include <string>
#include <vector>

#include "connectors/sql/mysql/columns.h"
#include "connectors/sql/mysql/connection.h"

namespace tieout::mysql {

// In character sets such as sjis, gbk and cp1250, some codes have no Unicode equivalent. The server sends a question
// mark for each, without a warning.

/// Sets `is_legacy_text` in the plans of a query's columns.
void FindLegacyText(Connection& connection, const std::string& query, std::vector<ColumnPlan>& plans);

}  // namespace tieout::mysql
