#include "connectors/sql/mysql/server.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "connectors/sql/mysql/table.h"

namespace tieout::mysql {

Server::Server(const std::string& url, Context& context) : address_(Address::Parse(url)), context_(&context) {
  spare_.GiveBack(std::make_unique<Connection>(address_, context));
}

std::unique_ptr<Connection> Server::Lend(const std::string& place) {
  std::unique_ptr<Connection> connection = spare_.TakeOrConnect(address_, *context_);
  connection->set_place(place);
  return connection;
}

void Server::WithConnection(const std::string& place, const std::function<void(Connection&)>& use) {
  std::unique_ptr<Connection> connection = Lend(place);
  use(*connection);
  GiveBack(std::move(connection));
}

Connection::Rows Server::Query(const std::string& place, const std::string& sql) {
  Connection::Rows rows;
  WithConnection(place, [&](Connection& connection) { rows = connection.Query(sql); });
  return rows;
}

std::vector<std::string> Server::List(const std::string& sql, const std::string& prefix) {
  std::vector<std::string> names;
  for (const std::vector<std::string>& row : Query(address_.masked, sql)) names.push_back(prefix + TableNameOf(row[0]));
  std::ranges::sort(names);
  return names;
}

std::unique_ptr<Source> Server::Open(const std::string& table) {
  const std::string name = address_.masked + "#" + table;
  try {
    return OpenTable(std::static_pointer_cast<Server>(shared_from_this()), name, table);
  } catch (const MissingTable&) {
    if (IsQuery(table)) throw;
  }
  const std::vector<std::string> parts = SplitTableName(table);
  if (parts.size() == 1) FailNoTable(name, table, ListTables());
  const std::string database = TableNameOf(parts[0]);
  if (const std::vector<std::string> all = List("SHOW DATABASES", ""); std::ranges::count(all, database) == 0)
    Fail("{}: no database \"{}\"; {}", name, database, Suggest(database, all));
  FailNoTable(name, table, List("SHOW TABLES FROM " + dialect().QuoteName(parts[0]), database + "."));
}

}  // namespace tieout::mysql
