#include "connectors/sql/mysql/mysql.h"

#include "base/module.h"
#include "connectors/sql/mysql/server.h"

namespace tieout {

std::shared_ptr<Database> ConnectMysql(const std::string& url, Context& context) {
  return std::make_shared<mysql::Server>(url, context);
}

}  // namespace tieout

void* TieoutModuleEntry() { return reinterpret_cast<void*>(&tieout::ConnectMysql); }
