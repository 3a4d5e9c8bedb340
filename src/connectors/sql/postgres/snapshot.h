#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "connectors/sql/postgres/server.h"

namespace tieout::postgres {

using Connections = std::vector<std::unique_ptr<Connection>>;

/// Describes the connections that are wanted for reading one table.
struct SnapshotRequest {
  /// Messages call the table this.
  std::string name;
  /// This is the table's quoted name if LOCK TABLE applies to it, and otherwise empty.
  std::string lockable;
  size_t connections = 1;
  bool spans_statements = false;
  /// Is true if even the first connection must not wait long for a pooler.
  bool is_impatient = false;
  /// This runs on each connection. It must lock the table, and throws if that is not as it was.
  std::function<void(Connection&)> prepare;
};

/// Returns at least one connection. All are in transactions that see the same rows.
Connections OpenSnapshot(Server& server, const SnapshotRequest& request);

}  // namespace tieout::postgres
