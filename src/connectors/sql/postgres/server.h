#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/context.h"
#include "connectors/sql/client/connecting.h"
#include "connectors/sql/client/database.h"
#include "connectors/sql/postgres/connection.h"

namespace tieout::postgres {

/// A PostgreSQL database. It lends connections to its tables, and keeps one open between uses.
class Server final : public Database {
 public:
  Server(std::string url, Context& context);

  std::unique_ptr<Source> Open(const std::string& table) override;
  std::vector<std::string> ListTables() override { return List(/*with_schemas=*/false); }
  const SqlDialect& dialect() const override { return SqlDialect::kPostgres; }

  /// Returns a connection in a new transaction. Pass it to `End` to have it reused; otherwise it is closed.
  /// A pooler accepts a connection at once, and may then keep it waiting for ever. `patience` limits that wait.
  std::unique_ptr<Connection> Begin(const std::string& place,
                                    Connection::Snapshots snapshots = Connection::Snapshots::kPerStatement,
                                    std::optional<std::chrono::seconds> patience = std::nullopt);
  void End(std::unique_ptr<Connection> connection);

  /// Returns false once the server has shown that it only speaks PostgreSQL's protocol, as CockroachDB and Redshift do.
  bool is_genuine() const { return is_genuine_; }
  Context& context() const { return *context_; }

 private:
  std::vector<std::string> List(bool with_schemas);

  std::string url_;
  Context* context_;
  std::atomic<bool> is_genuine_ = true;
  SpareConnection<Connection> spare_;
};

}  // namespace tieout::postgres
