#pragma once

#include <cstddef>
#include <vector>

#include "connectors/sql/odbc/statement.h"
#include "source/spool.h"

namespace tieout::odbc {

/// Says where a column is in the result, and where it goes in the spool.
struct WantedColumn {
  size_t in_result;
  size_t in_spool;
  const ColumnPlan* plan;
};

/// Spools the rows of a statement that has run, and returns their number. A cell that does not arrive whole, or that is
/// not of its column's type, is an error.
size_t CopyRows(Statement& statement, std::vector<WantedColumn> wanted, const Connection& connection,
                SpoolWriter& writer);

}  // namespace tieout::odbc
