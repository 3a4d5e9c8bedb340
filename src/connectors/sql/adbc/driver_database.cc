#include "connectors/sql/adbc/driver_database.h"

#include "base/error.h"
#include "base/text.h"
#include "connectors/sql/adbc/driver_catalog.h"
#include "connectors/sql/client/sql_text.h"

namespace tieout {

std::vector<std::string> DriverDatabase::ListTables() { return DriverCatalog(driver_).Names(); }

std::string DriverDatabase::QuoteName(std::string_view name) const {
  switch (driver_->settings().dialect) {
    case SqlDialect::kMysql:
    case SqlDialect::kDatabricks: return InQuotes(name, '`');
    case SqlDialect::kBigQuery: return '`' + ReplaceAll(ReplaceAll(name, '\\', "\\\\"), '`', "\\`") + '`';
    default: return Database::QuoteName(name);
  }
}

std::unique_ptr<DriverConnection> DriverDatabase::Start(const std::string& table, const std::string& sql) const {
  const std::string name = driver_->settings().name + '#' + table;
  const SqlDialect dialect = driver_->settings().dialect;
  if (IsQuery(table)) {
    RefuseWriting(name, table,
                  {.has_backslash_escapes = dialect != SqlDialect::kStandard && dialect != SqlDialect::kSqlite,
                   .has_bracket_quotes = dialect == SqlDialect::kSqlite});
  }
  auto connection = std::make_unique<DriverConnection>(driver_, name);
  try {
    connection->Execute(sql);
  } catch (const Error&) {
    connection.reset();
    if (!IsQuery(table)) DriverCatalog(driver_).RequireTable(table);
    throw;
  }
  return connection;
}

}  // namespace tieout
