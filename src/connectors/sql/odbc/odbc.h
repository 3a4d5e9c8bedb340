#pragma once

#include <memory>
#include <string>

#include "connectors/sql/client/database.h"

namespace tieout {

/// Connects through the system's ODBC driver manager. `address` is `odbc:` and a connection string.
std::shared_ptr<Database> ConnectOdbc(const std::string& address, Context& context);

}  // namespace tieout
