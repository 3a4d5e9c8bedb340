#include "connectors/sql/postgres/table.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <set>
#include <utility>

#include "base/text.h"
#include "connectors/sql/client/sql_table.h"
#include "connectors/sql/client/sql_text.h"
#include "connectors/sql/postgres/columns.h"
#include "connectors/sql/postgres/declarations.h"
#include "connectors/sql/postgres/direct_cells.h"
#include "connectors/sql/postgres/row_decoder.h"
#include "connectors/sql/postgres/snapshot.h"

namespace tieout::postgres {
namespace {

/// These pages make 16 MB, which takes several times as long to copy as a connection takes to open.
constexpr uint64_t kLeastPagesPerPart = 2048;
/// This limit leaves connections for the server's other clients.
constexpr uint64_t kMostConnections = 8;
/// Older versions scan the whole table for each range of pages.
constexpr int kFirstVersionWithRangeScans = 14'00'00;

// An index-only scan or a parallel scan would give the rows in another order than a sequential scan does.
constexpr const char* kScanInOrder =
    "SET LOCAL enable_indexonlyscan = off; SET LOCAL max_parallel_workers_per_gather = 0";
constexpr const char* kScanInAnyOrder =
    "SET LOCAL enable_indexonlyscan TO DEFAULT; SET LOCAL max_parallel_workers_per_gather TO DEFAULT";
/// With this much memory, each worker can sum about 300,000 buckets without a temporary file.
constexpr const char* kRoomForBuckets =
    "SELECT set_config('work_mem', greatest(setting::int, 65536)::text, true) FROM pg_catalog.pg_settings WHERE name = "
    "'work_mem'";

class Table final : public SqlTable {
 public:
  Table(std::shared_ptr<Server> server, std::string name, const std::string& table)
      : SqlTable(std::move(name), server->Relation(table), server->dialect(), server->context()),
        server_(std::move(server)),
        is_query_(IsQuery(table)) {
    std::unique_ptr<Connection> connection = server_->Begin(this->name());
    plans_ = PlanColumns(connection->Describe("SELECT * FROM " + relation()), *connection);
    for (const ColumnPlan& plan : plans_) mutable_fields().push_back(plan.field);
    RefuseRepeatedNames(fields(), this->name());
    stores_text_as_read_ = connection->stores_text_as_read();
    if (server_->is_genuine()) {
      if (!is_query_) LearnStorage(*connection);
      NoteRowSecurity(*connection);
    }
    server_->End(std::move(connection));
  }

  std::vector<int> PrimaryKey() override {
    if (is_query_) return {};
    std::unique_ptr<Connection> connection = server_->Begin(name());
    const Connection::Rows rows = connection->Query(
        "SELECT a.attname FROM pg_catalog.pg_constraint c, unnest(c.conkey) WITH ORDINALITY k (number, place), "
        "pg_catalog.pg_attribute a WHERE c.conrelid = $1::regclass AND c.contype = 'p' "
        "AND a.attrelid = c.conrelid AND a.attnum = k.number ORDER BY k.place",
        {relation()});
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
        {relation()});
    server_->End(std::move(connection));
    return PlacesOfKeys(fields(), rows);
  }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    return EditBatches(SqlTable::Read(request), [this, columns = request.columns](SourceBatch& batch) {
      for (size_t i = 0; i < columns.size(); ++i) {
        if (spelled_when_read_.contains(columns[i]))
          batch.columns[i] = SpellDirectCells(plans_[static_cast<size_t>(columns[i])], batch.columns[i]);
      }
    });
  }

  std::string Version() const override { return version_; }

  std::optional<TableDeclaration> Declaration() override {
    TableDeclaration table{.dialect = std::string(server_->dialect().name), .relation = is_query_ ? "" : relation()};
    if (!is_query_) {
      std::unique_ptr<Connection> connection = server_->Begin(name());
      table.columns = DeclareColumns(*connection, relation());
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
                "pg_relation_size(oid) / current_setting('block_size')::int, relhassubclass FROM pg_catalog.pg_class "
                "WHERE oid = $1::regclass",
                {relation()})
            .at(0);
    kind_ = facts[0][0];
    // A table's primary key does not cover the tables that inherit from it.
    enforces_key_ = kind_ == 'p' || facts[3] == "f";
    if ((kind_ == 'r' || kind_ == 'm') && facts[1] == "t" && connection.server_version() >= kFirstVersionWithRangeScans)
      divisible_pages_ = ParseCount(facts[2]).value_or(0);
  }

  /// Adds a note if row-level security applies. With row_security off, the server refuses a query that a policy would
  /// affect, even through a view or a join. That refusal aborts the transaction.
  void NoteRowSecurity(Connection& connection) {
    try {
      connection.Command("SET LOCAL row_security = off");
      connection.Describe("SELECT * FROM " + relation());
    } catch (const Refusal& refusal) {
      if (!refusal.is_denial()) throw;
      AddNote(
          {"row_security", name() + ": row-level security is on, so only the rows that this user may see were read"});
    }
  }

  [[noreturn]] void FailAsAltered() const { Fail("{}: its columns changed while it was read; run again", name()); }

  std::string Selected(int field) const {
    const ColumnPlan& plan = plans_[static_cast<size_t>(field)];
    return fmt::format(fmt::runtime(plan.conversion), dialect().QuoteName(plan.field.name));
  }

  std::string ValueOf(int field) const override {
    const ColumnPlan& plan = plans_[static_cast<size_t>(field)];
    const TypeId type = plan.field.declared_type().id;
    if (plan.wire == Wire::kOid && !plan.is_array) return Selected(field) + "::bigint";
    if (type == TypeId::kText || type == TypeId::kJson) return stores_text_as_read_ ? Selected(field) + "::text" : "";
    return Selected(field);
  }

  bool EnforcesPrimaryKey() const override { return enforces_key_; }

  /// Checks that the columns are unchanged, and locks the table so that no one can alter or truncate it before the
  /// transaction ends.
  void LockAndCheckColumns(Connection& connection) const {
    if (is_stored()) connection.Command(kScanInOrder);
    if (!std::ranges::equal(connection.Describe("SELECT * FROM " + relation()), plans_, {}, {}, &ColumnPlan::described))
      FailAsAltered();
  }

  bool is_stored() const { return kind_ == 'r' || kind_ == 'm' || kind_ == 'p'; }

  void BeginSnapshot(Reading reading) override {
    const uint64_t least_pages = context().tuning().split_size > 0 ? 1 : kLeastPagesPerPart;
    connections_ = OpenSnapshot(
        *server_,
        {.name = name(),
         .lockable = kind_ == 'r' || kind_ == 'p' ? relation() : "",
         .connections = std::min({uint64_t{context().threads()}, kMostConnections, divisible_pages_ / least_pages}),
         .spans_statements = reading != Reading::kOneStatement || !server_->is_genuine(),
         .is_impatient = reading == Reading::kChecksums,
         .prepare = [&](Connection& connection) { LockAndCheckColumns(connection); }});
    context().progress().Remark(fmt::format("{}: read over {}", name(), Counted(connections_.size(), "connection")));
    if (reading == Reading::kChecksums && server_->is_genuine()) connections_[0]->Query(kRoomForBuckets);
    const char* const state =
        server_->is_genuine()
            ? "SELECT 'PostgreSQL ' || split_part(current_setting('server_version'), ' ', 1) || ', snapshot ' || "
              "txid_current_snapshot() || ' at ' || to_char(clock_timestamp(), 'YYYY-MM-DD HH24:MI:SS') || ' UTC'"
            : "SELECT version()";
    version_ = connections_[0]->Query(state).at(0).at(0);
  }

  void EndSnapshot(bool has_failed) override {
    for (std::unique_ptr<Connection>& connection : std::exchange(connections_, {})) {
      if (!has_failed) server_->End(std::move(connection));
    }
  }

  void ForEachRow(const std::string& sql, const RowVisitor& visit) override {
    std::unique_ptr<Connection> own = connections_.empty() ? server_->Begin(name()) : nullptr;
    Connection& connection = own ? *own : *connections_[0];
    if (!own && is_stored()) connection.Command(kScanInAnyOrder);
    std::vector<std::string_view> row;
    connection.Stream(sql, /*is_binary=*/false, [&](Connection::Cells cells) {
      row.clear();
      for (const std::optional<std::string_view>& cell : cells) row.push_back(cell.value_or(""));
      visit(row);
    });
    if (own) return server_->End(std::move(own));
    if (is_stored()) connection.Command(kScanInOrder);
  }

  /// Returns the condition for one part's pages. The last part has no upper bound, since the table may have grown.
  std::string PagesOf(size_t part, size_t parts) const {
    if (parts == 1) return "";
    const auto start = [&](size_t of) { return fmt::format("'({},0)'", divisible_pages_ * of / parts); };
    return "ctid >= " + start(part) + (part + 1 < parts ? " AND ctid < " + start(part + 1) : "");
  }

  /// Reads a query's rows from a server that has no binary COPY.
  static void ReadByCursor(Connection& connection, const std::string& query, RowDecoder& decoder) {
    // Redshift's smallest clusters give no more at once.
    constexpr size_t kRowsPerFetch = 1000;
    connection.Query("DECLARE tieout_rows CURSOR FOR " + query);
    for (size_t rows = kRowsPerFetch; rows > 0;) {
      rows = 0;
      connection.Stream(fmt::format("FETCH FORWARD {} FROM tieout_rows", kRowsPerFetch), /*is_binary=*/true,
                        [&](Connection::Cells cells) {
                          decoder.DecodeCells(cells);
                          ++rows;
                        });
    }
    connection.Command("CLOSE tieout_rows");
  }

  void CopyRows(const Excerpt& excerpt, Spool& spool) override {
    std::vector<ColumnPlan> plans;
    std::vector<uint32_t> widths;
    std::vector<std::string> expressions;
    for (const int column : excerpt.columns) {
      ColumnPlan& plan = plans.emplace_back(plans_[static_cast<size_t>(column)]);
      plan.is_direct = std::ranges::count(excerpt.retypable, column) > 0 && CanStoreDirectly(plan);
      widths.push_back(plan.is_direct ? plan.field.declared_type().width : plan.field.type.width);
      expressions.push_back(Selected(column));
    }
    const size_t parts = excerpt.limit ? 1 : connections_.size();
    std::atomic<bool> has_failed = false;
    std::exception_ptr failure;
    std::mutex mutex;
    context().ParallelFor(parts, [&](size_t /*worker*/, size_t part) {
      try {
        SpoolWriter writer(spool, part, widths);
        RowDecoder decoder(plans, writer, name());
        const std::string query =
            fmt::format("SELECT {} FROM {}{}", Join(expressions), relation(), excerpt.Clauses(PagesOf(part, parts)));
        if (server_->is_genuine()) {
          connections_[part]->Copy(fmt::format("COPY ({}) TO STDOUT (FORMAT binary)", query), has_failed,
                                   [&](std::string_view message) { decoder.Decode(message); });
          decoder.Finish();
        } else {
          ReadByCursor(*connections_[part], query, decoder);
          writer.Flush();
        }
        const std::scoped_lock lock(mutex);
        for (size_t i = 0; i < plans.size(); ++i) {
          if (decoder.HasSpecialValues(i)) spelled_when_read_.insert(excerpt.columns[i]);
        }
      } catch (...) {
        if (!has_failed.exchange(true)) failure = std::current_exception();
      }
    });
    if (failure) std::rethrow_exception(failure);
    size_t direct = 0;
    for (size_t i = 0; i < plans.size(); ++i) {
      if (!plans[i].is_direct || spelled_when_read_.contains(excerpt.columns[i])) continue;
      // The column stays marked as declared, so that it is reported just as if its text had been fetched.
      mutable_fields()[static_cast<size_t>(excerpt.columns[i])] = {
          .name = plans[i].field.name, .type = plans[i].field.declared_type(), .is_declared = true};
      ++direct;
    }
    if (direct > 0)
      context().progress().Remark(fmt::format("{}: {} decoded without text", name(), Counted(direct, "column")));
  }

  std::shared_ptr<Server> server_;
  bool is_query_;
  bool stores_text_as_read_ = false;
  bool enforces_key_ = false;
  std::string version_;
  std::vector<ColumnPlan> plans_;
  /// These fields were stored directly, but had values that only text can hold.
  std::set<int> spelled_when_read_;
  /// These share the snapshot, while there is one.
  Connections connections_;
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
