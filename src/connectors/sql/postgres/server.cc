#include "connectors/sql/postgres/server.h"

#include <algorithm>
#include <utility>

#include "base/url.h"
#include "connectors/sql/postgres/table.h"

namespace tieout::postgres {

Server::Server(std::string url, Context& context) : url_(std::move(url)), context_(&context) {
  spare_.GiveBack(std::make_unique<Connection>(url_, context));
}

std::unique_ptr<Connection> Server::Begin(const std::string& place, Connection::Snapshots snapshots,
                                          std::optional<std::chrono::seconds> patience) {
  std::unique_ptr<Connection> connection = spare_.TakeOrConnect(url_, *context_);
  connection->LimitWaiting(patience);
  try {
    connection->Begin(place, snapshots, is_genuine_);
  } catch (const Refusal& refusal) {
    if (!refusal.is_unsupported() || !is_genuine_.exchange(false)) throw;
    connection->End();
    connection->Begin(place, snapshots, /*is_genuine=*/false);
  }
  connection->LimitWaiting(std::nullopt);
  return connection;
}

void Server::End(std::unique_ptr<Connection> connection) {
  connection->End();
  spare_.GiveBack(std::move(connection));
}

std::unique_ptr<Source> Server::Open(const std::string& table) {
  const std::string name = MaskUrl(url_) + "#" + table;
  try {
    return OpenTable(std::static_pointer_cast<Server>(shared_from_this()), name, table);
  } catch (const Refusal& refusal) {
    if (!refusal.is_missing_table() || IsQuery(table)) throw;
  }
  std::vector<std::string> tables = List(/*with_schemas=*/true);
  if (SplitTableName(table).size() == 1) {
    const auto elsewhere = std::ranges::find_if(
        tables, [&](const std::string& other) { return SplitTableName(other).back() == SplitTableName(table)[0]; });
    if (elsewhere != tables.end())
      Fail("{}: no table or view \"{}\" on the search path; did you mean \"{}\"?", name, table, *elsewhere);
    if (std::vector<std::string> visible = ListTables(); !visible.empty()) tables = std::move(visible);
  }
  FailNoTable(name, table, tables);
}

std::vector<std::string> Server::List(bool with_schemas) {
  std::unique_ptr<Connection> connection = Begin(MaskUrl(url_));
  const Connection::Rows rows = connection->Query(
      "SELECT n.nspname, c.relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace "
      "WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_' "
      "AND ($1 OR pg_catalog.pg_table_is_visible(c.oid))",
      {with_schemas ? "true" : "false"});
  End(std::move(connection));
  std::vector<std::string> tables;
  tables.reserve(rows.size());
  for (const std::vector<std::string>& row : rows)
    tables.push_back((with_schemas ? TableNameOf(row[0]) + "." : "") + TableNameOf(row[1]));
  std::ranges::sort(tables);
  return tables;
}

}  // namespace tieout::postgres
