#include "connectors/sql/postgres/snapshot.h"

#include <chrono>
#include <utility>

namespace tieout::postgres {
namespace {

using Snapshots = Connection::Snapshots;

/// A further connection is worth having only if it comes soon.
constexpr std::chrono::seconds kPatienceForMore{2};

std::unique_ptr<Connection> BeginFirst(Server& server, const SnapshotRequest& request, Snapshots snapshots) {
  return server.Begin(
      request.name, snapshots,
      request.is_impatient ? std::optional(std::chrono::seconds(kConnectTimeoutSeconds)) : std::nullopt);
}

/// Returns no connection if the server refuses to lock the table or to share a snapshot.
Connections ShareSnapshot(Server& server, const SnapshotRequest& request) {
  Connections connections;
  Connection& first = *connections.emplace_back(BeginFirst(server, request, Snapshots::kOne));
  std::string snapshot;
  try {
    // The lock must precede the snapshot. A materialized view cannot be locked this way, but its refreshed rows show in
    // any snapshot.
    if (!request.lockable.empty()) first.Command(fmt::format("LOCK TABLE {} IN ACCESS SHARE MODE", request.lockable));
    request.prepare(first);
    if (request.connections > 1) snapshot = first.Query("SELECT quote_literal(pg_export_snapshot())").at(0).at(0);
  } catch (const Refusal&) {
    return {};
  }
  try {
    while (connections.size() < request.connections) {
      std::unique_ptr<Connection> other = server.Begin(request.name, Snapshots::kOne, kPatienceForMore);
      // The timeout avoids a deadlock: a pending ALTER waits for the first connection, and this one would wait for it.
      other->Command(fmt::format("SET TRANSACTION SNAPSHOT {}; SET LOCAL lock_timeout = '1s'", snapshot));
      request.prepare(*other);
      connections.push_back(std::move(other));
    }
  } catch (const Error&) {
    server.context().progress().Remark(fmt::format("{}: the server took no more connections", request.name));
  }
  return connections;
}

}  // namespace

Connections OpenSnapshot(Server& server, const SnapshotRequest& request) {
  Connections connections;
  if (request.connections > 1 || request.spans_statements) connections = ShareSnapshot(server, request);
  if (connections.empty()) {
    const Snapshots snapshots = request.spans_statements ? Snapshots::kOne : Snapshots::kPerStatement;
    request.prepare(*connections.emplace_back(BeginFirst(server, request, snapshots)));
  }
  return connections;
}

}  // namespace tieout::postgres
