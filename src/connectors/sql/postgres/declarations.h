#pragma once

#include <map>
#include <string>

#include "connectors/sql/postgres/connection.h"
#include "source/table_declaration.h"

namespace tieout::postgres {

/// Reads from the catalog how a table's columns may be written.
std::map<std::string, ColumnDeclaration> DeclareColumns(Connection& connection, const std::string& relation);

}  // namespace tieout::postgres
