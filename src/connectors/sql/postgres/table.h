#pragma once

#include <memory>
#include <string>

#include "connectors/sql/postgres/server.h"
#include "source/source.h"

namespace tieout::postgres {

/// Opens a table, a view or a query as a source. Messages call it `name`.
std::unique_ptr<Source> OpenTable(std::shared_ptr<Server> server, std::string name, const std::string& table);

}  // namespace tieout::postgres
