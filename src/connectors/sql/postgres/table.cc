#include "connectors/sql/postgres/table.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <utility>

#include "base/text.h"
#include "connectors/sql/client/sql_text.h"
#include "connectors/sql/postgres/columns.h"
#include "connectors/sql/postgres/declarations.h"
#include "connectors/sql/postgres/row_decoder.h"
#include "source/spooled_source.h"

namespace tieout::postgres {
namespace {

using Connections = std::vector<std::unique_ptr<Connection>>;

/// These pages make 16 MB, which takes several times as long to copy as a connection takes to open.
constexpr uint64_t kLeastPagesPerPart = 2048;
/// This limit leaves connections for the server's other clients.
constexpr uint64_t kMostConnections = 8;
/// Older versions scan the whole table for each range of pages.
constexpr int kFirstVersionWithRangeScans = 14'00'00;

// An index-only scan or a parallel scan would give the rows in another order than a sequential scan does.
constexpr const char* kScanInOrder =
    "SET LOCAL enable_indexonlyscan = off; SET LOCAL max_parallel_workers_per_gather = 0";

class Table final : public SpooledSource {
 public:
  Table(std::shared_ptr<Server> server, std::string name, const std::string& table)
      : SpooledSource(std::move(name), server->context()),
        server_(std::move(server)),
        relation_(server_->Relation(table)),
        is_query_(IsQuery(table)) {
    std::unique_ptr<Connection> connection = server_->Begin(this->name());
    plans_ = PlanColumns(connection->Describe("SELECT * FROM " + relation_), *connection);
    for (const ColumnPlan& plan : plans_) mutable_fields().push_back(plan.field);
    RefuseRepeatedNames(fields(), this->name());
    if (!is_query_) LearnStorage(*connection);
    NoteRowSecurity(*connection);
    server_->End(std::move(connection));
  }

  std::vector<int> PrimaryKey() override {
    if (is_query_) return {};
    std::unique_ptr<Connection> connection = server_->Begin(name());
    const Connection::Rows rows = connection->Query(
        "SELECT a.attname FROM pg_catalog.pg_constraint c, unnest(c.conkey) WITH ORDINALITY k (number, place), "
        "pg_catalog.pg_attribute a WHERE c.conrelid = $1::regclass AND c.contype = 'p' "
        "AND a.attrelid = c.conrelid AND a.attnum = k.number ORDER BY k.place",
        {relation_});
    server_->End(std::move(connection));
    std::vector<int> key;
    for (const std::vector<std::string>& row : rows) {
      const std::optional<int> column = FindColumn(fields(), row[0]);
      if (!column) FailAsAltered();
      key.push_back(*column);
    }
    return key;
  }

  std::vector<std::vector<int>> UniqueKeys() override {
    if (is_query_) return {};
    std::unique_ptr<Connection> connection = server_->Begin(name());
    const Connection::Rows rows = connection->Query(
        "SELECT indexrelid, a.attname FROM pg_catalog.pg_index, unnest(indkey) WITH ORDINALITY k (number, place), "
        "pg_catalog.pg_attribute a WHERE indrelid = $1::regclass AND indisunique AND NOT indisprimary AND indpred IS "
        "NULL "
        "AND indexprs IS NULL AND k.place <= indnkeyatts AND a.attrelid = indrelid AND a.attnum = k.number ORDER BY 1, "
        "k.place",
        {relation_});
    server_->End(std::move(connection));
    return PlacesOfKeys(fields(), rows);
  }

  std::string Version() const override { return version_; }

  std::optional<TableDeclaration> Declaration() override {
    TableDeclaration table{.dialect = std::string(server_->dialect().name), .relation = is_query_ ? "" : relation_};
    if (!is_query_) {
      std::unique_ptr<Connection> connection = server_->Begin(name());
      table.columns = DeclareColumns(*connection, relation_);
      server_->End(std::move(connection));
    }
    for (const ColumnPlan& plan : plans_) table.columns[plan.field.name].conversion = plan.conversion;
    return table;
  }

 private:
  void LearnStorage(Connection& connection) {
    // A user who was granted only some columns may not read ctid, by which the table is divided.
    const std::vector<std::string> facts =
        connection
            .Query(
                "SELECT relkind, NOT relhassubclass AND has_table_privilege(oid, 'SELECT'), "
                "pg_relation_size(oid) / current_setting('block_size')::int FROM pg_catalog.pg_class "
                "WHERE oid = $1::regclass",
                {relation_})
            .at(0);
    kind_ = facts[0][0];
    if ((kind_ == 'r' || kind_ == 'm') && facts[1] == "t" && connection.server_version() >= kFirstVersionWithRangeScans)
      divisible_pages_ = ParseCount(facts[2]).value_or(0);
  }

  /// Adds a note if row-level security applies. With row_security off, the server refuses a query that a policy would
  /// affect, even through a view or a join. That refusal aborts the transaction.
  void NoteRowSecurity(Connection& connection) {
    try {
      connection.Command("SET LOCAL row_security = off");
      connection.Describe("SELECT * FROM " + relation_);
    } catch (const Refusal& refusal) {
      if (!refusal.is_denial()) throw;
      AddNote(
          {"row_security", name() + ": row-level security is on, so only the rows that this user may see were read"});
    }
  }

  [[noreturn]] void FailAsAltered() const { Fail("{}: its columns changed while it was read; run again", name()); }

  /// Checks that the columns are unchanged, and locks the table so that no one can alter or truncate it before the
  /// transaction ends.
  void LockAndCheckColumns(Connection& connection) const {
    if (kind_ == 'r' || kind_ == 'm' || kind_ == 'p') connection.Command(kScanInOrder);
    if (!std::ranges::equal(connection.Describe("SELECT * FROM " + relation_), plans_, {}, {}, &ColumnPlan::described))
      FailAsAltered();
  }

  /// Opens up to `wanted` connections that see the same rows. Returns none if the server cannot share a snapshot.
  Connections ShareSnapshot(size_t wanted) const {
    Connections connections;
    connections.push_back(server_->Begin(name(), Connection::Snapshots::kOne));
    Connection& first = *connections[0];
    std::string snapshot;
    try {
      // The lock must precede the snapshot. A materialized view cannot be locked this way, but its refreshed rows show
      // in any snapshot.
      if (kind_ == 'r') first.Command(fmt::format("LOCK TABLE {} IN ACCESS SHARE MODE", relation_));
      LockAndCheckColumns(first);
      snapshot = first.Query("SELECT quote_literal(pg_export_snapshot())").at(0).at(0);
    } catch (const Refusal&) {
      return {};
    }
    try {
      while (connections.size() < wanted) {
        std::unique_ptr<Connection> other = server_->Begin(name(), Connection::Snapshots::kOne);
        // The timeout avoids a deadlock: a pending ALTER waits for the first connection, and this one would wait for
        // it.
        other->Command(fmt::format("SET TRANSACTION SNAPSHOT {}; SET LOCAL lock_timeout = '1s'", snapshot));
        LockAndCheckColumns(*other);
        connections.push_back(std::move(other));
      }
    } catch (const Error&) {
      server_->context().progress().Remark(fmt::format("{}: the server took no more connections", name()));
    }
    return connections;
  }

  Connections Connect() const {
    Context& context = server_->context();
    const uint64_t least_pages = context.tuning().split_size > 0 ? 1 : kLeastPagesPerPart;
    const uint64_t wanted = std::min({uint64_t{context.threads()}, kMostConnections, divisible_pages_ / least_pages});
    Connections connections = wanted > 1 ? ShareSnapshot(wanted) : Connections();
    if (connections.empty()) LockAndCheckColumns(*connections.emplace_back(server_->Begin(name())));
    context.progress().Remark(fmt::format("{}: read over {}", name(), Counted(connections.size(), "connection")));
    return connections;
  }

  /// Returns the WHERE clause for one part's pages. The last part has no upper bound, since the table may have grown.
  std::string PagesOf(size_t part, size_t parts) const {
    if (parts == 1) return "";
    const auto start = [&](size_t of) { return fmt::format("'({},0)'", divisible_pages_ * of / parts); };
    return " WHERE ctid >= " + start(part) + (part + 1 < parts ? " AND ctid < " + start(part + 1) : "");
  }

  void Copy(const std::vector<int>& columns, Spool& spool) override {
    std::vector<ColumnPlan> plans;
    std::vector<std::string> expressions;
    expressions.reserve(columns.size());
    for (const int column : columns) {
      const ColumnPlan& plan = plans.emplace_back(plans_[static_cast<size_t>(column)]);
      expressions.push_back(fmt::format(fmt::runtime(plan.conversion), server_->dialect().QuoteName(plan.field.name)));
    }
    Connections connections = Connect();
    version_ =
        connections[0]
            ->Query(
                "SELECT 'PostgreSQL ' || split_part(current_setting('server_version'), ' ', 1) || ', snapshot ' || "
                "txid_current_snapshot() || ' at ' || to_char(clock_timestamp(), 'YYYY-MM-DD HH24:MI:SS') || ' UTC'")
            .at(0)
            .at(0);
    std::atomic<bool> has_failed = false;
    std::exception_ptr failure;
    server_->context().ParallelFor(connections.size(), [&](size_t /*worker*/, size_t part) {
      try {
        SpoolWriter writer(spool, part, WidthsOf(columns));
        RowDecoder decoder(plans, writer, name());
        std::unique_ptr<Connection> connection = std::move(connections[part]);
        connection->Copy(fmt::format("COPY (SELECT {} FROM {}{}) TO STDOUT (FORMAT binary)", Join(expressions),
                                     relation_, PagesOf(part, connections.size())),
                         has_failed, [&](std::string_view message) { decoder.Decode(message); });
        decoder.Finish();
        server_->End(std::move(connection));
      } catch (...) {
        if (!has_failed.exchange(true)) failure = std::current_exception();
      }
    });
    if (failure) std::rethrow_exception(failure);
  }

  std::shared_ptr<Server> server_;
  std::string relation_;
  bool is_query_;
  std::string version_;
  std::vector<ColumnPlan> plans_;
  /// This is the table's `relkind`. A query counts as a view.
  char kind_ = 'v';
  /// This is the number of pages if ranges of them can be read separately, and otherwise 0.
  uint64_t divisible_pages_ = 0;
};

}  // namespace

std::unique_ptr<Source> OpenTable(std::shared_ptr<Server> server, std::string name, const std::string& table) {
  return std::make_unique<Table>(std::move(server), std::move(name), table);
}

}  // namespace tieout::postgres
