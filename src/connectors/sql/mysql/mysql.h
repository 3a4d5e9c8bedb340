#pragma once

#include <memory>
#include <string>

#include "connectors/sql/client/database.h"

namespace tieout {

/// Connects to a MySQL or MariaDB server.
std::shared_ptr<Database> ConnectMysql(const std::string& url, Context& context);

}  // namespace tieout
