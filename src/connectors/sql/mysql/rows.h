#pragma once

#include <string>
#include <vector>

#include "connectors/sql/mysql/statement.h"
#include "source/spool.h"

namespace tieout::mysql {

struct WantedColumn {
  /// This is the column's position in the statement's result.
  size_t place = 0;
  ColumnPlan plan;
};

/// Runs the statement, and spools the wanted columns of each row as it arrives.
void CopyRows(Statement& statement, const std::vector<WantedColumn>& wanted, SpoolWriter& writer,
              const std::string& source_name);

}  // namespace tieout::mysql
