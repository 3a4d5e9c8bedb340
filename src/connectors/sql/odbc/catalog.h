#pragma once

#include <string>
#include <vector>

#include "connectors/sql/odbc/connection.h"

namespace tieout::odbc {

/// Returns the sorted names of the tables and views that need no prefix, or with `all` of those in every schema.
std::vector<std::string> TablesOf(Connection& connection, bool all);

// These give rows as `PlacesOfKeys` takes them. They give none if the driver has no such function.

Rows PrimaryKeyOf(Connection& connection, const std::string& table);
/// The primary key's index is among these.
Rows UniqueIndexesOf(Connection& connection, const std::string& table);

}  // namespace tieout::odbc
