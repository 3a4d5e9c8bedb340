#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "connectors/sql/client/connecting.h"
#include "connectors/sql/client/database.h"
#include "connectors/sql/mysql/connection.h"

namespace tieout::mysql {

/// A MySQL or MariaDB database. It lends connections to its tables, and keeps one open between uses.
class Server final : public Database {
 public:
  Server(const std::string& url, Context& context);

  std::unique_ptr<Source> Open(const std::string& table) override;
  std::vector<std::string> ListTables() override { return List("SHOW TABLES", ""); }
  const SqlDialect& dialect() const override { return SqlDialect::kMysql; }

  /// Returns a connection whose errors begin with `place`. Give it back to have it reused; otherwise it is closed.
  std::unique_ptr<Connection> Lend(const std::string& place);
  void GiveBack(std::unique_ptr<Connection> connection) { spare_.GiveBack(std::move(connection)); }
  void WithConnection(const std::string& place, const std::function<void(Connection&)>& use);
  Connection::Rows Query(const std::string& place, const std::string& sql);

  Context& context() const { return *context_; }

 private:
  std::vector<std::string> List(const std::string& sql, const std::string& prefix);

  Address address_;
  Context* context_;
  SpareConnection<Connection> spare_;
};

}  // namespace tieout::mysql
