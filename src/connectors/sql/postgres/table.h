#pragma once

#include <memory>
#include <string>

#include "connectors/sql/postgres/server.h"
#include "source/source.h"

namespace tieout::postgres {

/// Of a table, a view or a query.
std::unique_ptr<Source> OpenTable(std::shared_ptr<Server> server, std::string name, const std::string& table);

}  // namespace tieout::postgres
