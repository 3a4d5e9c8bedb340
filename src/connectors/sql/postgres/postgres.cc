#include "connectors/sql/postgres/postgres.h"

#include "base/module.h"
#include "connectors/sql/postgres/server.h"

namespace tieout {

std::shared_ptr<Database> ConnectPostgres(const std::string& url, Context& context) {
  return std::make_shared<postgres::Server>(url, context);
}

}  // namespace tieout

void* TieoutModuleEntry() { return reinterpret_cast<void*>(&tieout::ConnectPostgres); }
