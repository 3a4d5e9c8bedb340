#pragma once

#include <memory>
#include <string>

#include "connectors/sql/client/database.h"

namespace tieout {

/// Opens a SQLite file read-only.
std::shared_ptr<Database> OpenSqlite(const std::string& path, Context& context);

}  // namespace tieout
