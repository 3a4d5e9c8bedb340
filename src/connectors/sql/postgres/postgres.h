#pragma once

#include <memory>
#include <string>

#include "connectors/sql/client/database.h"

namespace tieout {

/// Connects to a PostgreSQL server.
std::shared_ptr<Database> ConnectPostgres(const std::string& url, Context& context);

}  // namespace tieout
