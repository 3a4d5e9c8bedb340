#include "connectors/sql/adbc/driver_database.h"

#include "base/error.h"
#include "connectors/sql/adbc/driver_catalog.h"
#include "connectors/sql/client/sql_text.h"

namespace tieout {

std::vector<std::string> DriverDatabase::ListTables() { return DriverCatalog(driver_).Names(); }

std::unique_ptr<DriverConnection> DriverDatabase::Start(const std::string& table, const std::string& sql,
                                                        void (DriverConnection::*request)(const std::string&)) const {
  const std::string name = driver_->settings().name + '#' + table;
  if (IsQuery(table)) RefuseWriting(name, table, dialect());
  auto connection = std::make_unique<DriverConnection>(driver_, name);
  try {
    (*connection.*request)(sql);
  } catch (const Error&) {
    connection.reset();
    if (!IsQuery(table)) DriverCatalog(driver_).RequireTable(table);
    throw;
  }
  return connection;
}

}  // namespace tieout
