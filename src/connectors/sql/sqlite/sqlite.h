#pragma once

#include <memory>
#include <string>

#include "connectors/sql/client/database.h"

namespace tieout {

std::shared_ptr<Database> OpenSqlite(const std::string& path, Context& context);

}  // namespace tieout
