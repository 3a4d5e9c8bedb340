#pragma once

#include <memory>
#include <string>

#include "connectors/sql/mysql/server.h"
#include "source/source.h"

namespace tieout::mysql {

/// Opens a table, a view or a query as a source. Messages call it `name`.
std::unique_ptr<Source> OpenTable(std::shared_ptr<Server> server, std::string name, const std::string& table);

}  // namespace tieout::mysql
