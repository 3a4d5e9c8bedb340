#include "connectors/sql/mysql/table.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/text.h"
#include "connectors/sql/client/mysql_catalog.h"
#include "connectors/sql/client/sql_literal.h"
#include "connectors/sql/client/sql_table.h"
#include "connectors/sql/client/sql_text.h"
#include "connectors/sql/mysql/key_ranges.h"
#include "connectors/sql/mysql/legacy_text.h"
#include "connectors/sql/mysql/rows.h"
#include "connectors/sql/mysql/warnings.h"

namespace tieout::mysql {
namespace {

/// A table of this size takes much longer to read than further connections take to open.
constexpr uint64_t kLeastBytesToDivide = 64 << 20;
/// This limit leaves connections for the server's other clients.
constexpr size_t kMostReaders = 8;
constexpr const char* kStartSnapshot = "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY";

class Table final : public SqlTable {
 public:
  Table(std::shared_ptr<Server> server, std::string name, const std::string& table)
      : SqlTable(std::move(name), server->Relation(table), server->dialect(), server->context()),
        server_(std::move(server)),
        table_(table),
        query_(IsQuery(table) ? table : "") {
    server_->WithConnection(this->name(), [&](Connection& connection) {
      const std::string all = query_.empty() ? "SELECT * FROM " + relation() : query_;
      plans_ = Statement(connection, all).Columns();
      FindLegacyText(connection, all, plans_);
    });
    if (plans_.empty()) Fail("{}: that statement gives no rows; write a plain SELECT", this->name());
    for (const ColumnPlan& plan : plans_) mutable_fields().push_back(plan.field);
    RefuseRepeatedNames(fields(), this->name());
    if (!query_.empty()) return;
    NoteInvisibleColumns();
    index_columns_ = server_->Query(this->name(), "SHOW KEYS FROM " + relation());
  }

  std::vector<int> PrimaryKey() override {
    const std::vector<std::vector<int>> keys = KeysOf(/*primary=*/true);
    return keys.empty() ? std::vector<int>() : keys[0];
  }

  std::vector<std::vector<int>> UniqueKeys() override { return KeysOf(/*primary=*/false); }
  std::string Version() const override { return version_; }

  std::optional<TableDeclaration> Declaration() override {
    TableDeclaration table{.dialect = std::string(server_->dialect().name),
                           .relation = query_.empty() ? relation() : ""};
    if (!query_.empty()) return table;
    for (const std::vector<std::string>& row : server_->Query(name(), "SHOW COLUMNS FROM " + relation()))
      table.columns[row[0]] = DeclareColumn(row);
    return table;
  }

 private:
  /// Leaves out a key that has an invisible column.
  std::vector<std::vector<int>> KeysOf(bool primary) const {
    constexpr size_t kAllowsRepeats = 1;
    constexpr size_t kKeyName = 2;
    constexpr size_t kColumnName = 4;
    Connection::Rows columns;
    for (const std::vector<std::string>& row : index_columns_) {
      if (row.at(kAllowsRepeats) == "0" && (row.at(kKeyName) == "PRIMARY") == primary)
        columns.push_back({row[kKeyName], row.at(kColumnName)});
    }
    return PlacesOfKeys(fields(), columns);
  }

  void NoteInvisibleColumns() {
    std::vector<std::string> names;
    for (const std::vector<std::string>& row : server_->Query(name(), "SHOW COLUMNS FROM " + relation())) {
      if (!FindColumn(fields(), row[0])) names.push_back(row[0]);
    }
    if (names.empty()) return;
    AddNote({"invisible_columns", fmt::format("{}: left out {} ({}); name them in a SELECT to compare them", name(),
                                              Counted(names.size(), "invisible column"), SomeOf(names))});
  }

  void NoteLegacyText(const std::string& column) {
    AddNote({"legacy_text", fmt::format("{}: in \"{}\", the server gives ? for any character that Unicode lacks; leave "
                                        "out ORDER BY to have those compared by their bytes",
                                        name(), column)});
  }

  /// Returns whether to run the user's query as it is, rather than as a subquery. A subquery would lose its ORDER BY,
  /// so it is used for such a query only if a column needs a cast.
  bool RunsAsWritten(const std::vector<int>& columns) const {
    const auto needs_cast = [](const ColumnPlan& plan) { return !plan.cast.empty(); };
    const bool wants_all_as_is =
        columns.size() == plans_.size() && std::ranges::none_of(plans_, &ColumnPlan::is_legacy_text);
    return !query_.empty() && std::ranges::none_of(plans_, needs_cast) &&
           (wants_all_as_is || AsciiLower(query_).find("order") != std::string::npos);
  }

  std::string ValueOf(int field) const override {
    const ColumnPlan& plan = plans_[static_cast<size_t>(field)];
    return plan.is_legacy_text ? "" : FillPattern(plan.plain_value, dialect().QuoteName(plan.field.name));
  }

  bool EnforcesPrimaryKey() const override { return true; }

  /// Returns the first column of the primary key if it is an integer, and otherwise "".
  std::string DividingKey() {
    const std::vector<int> key = PrimaryKey();
    const Wire wire = key.empty() ? Wire::kText : plans_[static_cast<size_t>(key[0])].wire;
    return wire == Wire::kSigned || wire == Wire::kUnsigned ? ValueOf(key[0]) : "";
  }

  /// Opens several connections that see the same rows, or none. MySQL cannot share a snapshot, so writers are locked
  /// out while each connection takes its own. That is done only to a table that has had no writers lately.
  void OpenReaders() {
    const size_t wanted = std::min(context().threads(), kMostReaders);
    if (wanted == 1 || DividingKey().empty()) return;
    try {
      std::unique_ptr<Connection> locker = server_->Lend(name());
      if (!IsLargeAndAtRest(*locker, table_, context().tuning().split_size > 0 ? 0 : kLeastBytesToDivide))
        return server_->GiveBack(std::move(locker));
      while (connections_.size() < wanted) connections_.push_back(server_->Lend(name()));
      locker->Query("SET lock_wait_timeout = 1");
      locker->Query(fmt::format("LOCK TABLES {} READ", relation()));
      for (const std::unique_ptr<Connection>& connection : connections_) connection->Query(kStartSnapshot);
      // This also shows that the lock was held throughout.
      locker->Query("UNLOCK TABLES");
    } catch (const Error&) {
      connections_.clear();
    }
  }

  void BeginSnapshot(Reading reading) override {
    if (reading == Reading::kOneStatement) OpenReaders();
    if (connections_.empty()) connections_.emplace_back(server_->Lend(name()))->Query(kStartSnapshot);
    context().progress().Remark(fmt::format("{}: read over {}", name(), Counted(connections_.size(), "connection")));
    const std::vector<std::string> state = connections_[0]->Query("SELECT version(), now()").at(0);
    version_ = fmt::format("MySQL {}, snapshot at {} UTC", state.at(0), state.at(1));
  }

  void EndSnapshot(bool has_failed) override {
    for (std::unique_ptr<Connection>& connection : std::exchange(connections_, {})) {
      if (has_failed) continue;
      connection->Query("ROLLBACK");
      server_->GiveBack(std::move(connection));
    }
  }

  void ForEachRow(const std::string& sql, const RowVisitor& visit) override {
    const auto run = [&](Connection& connection) {
      connection.Stream(sql, visit);
      // A row that is too long to be hashed would count as NULL, with only a warning.
      ReviewWarnings(connection);
    };
    connections_.empty() ? server_->WithConnection(name(), run) : run(*connections_[0]);
  }

  void CopyRows(const Excerpt& excerpt, Spool& spool) override {
    const std::vector<int>& columns = excerpt.columns;
    const bool is_whole = excerpt.Clauses().empty();
    const bool runs_as_written = is_whole && RunsAsWritten(columns);
    std::vector<WantedColumn> wanted;
    std::vector<std::string> expressions;
    for (const int column : columns) {
      const ColumnPlan& plan = plans_[static_cast<size_t>(column)];
      std::string& expression = expressions.emplace_back(dialect().QuoteName(plan.field.name));
      if (!plan.cast.empty()) expression = fmt::format("CAST({0} AS {1}) AS {0}", expression, plan.cast);
      if (plan.is_legacy_text) expression = fmt::format("{} AS {}", LosslessText(expression), expression);
      if (plan.is_legacy_text && runs_as_written) NoteLegacyText(plan.field.name);
      wanted.push_back({runs_as_written ? static_cast<size_t>(column) : wanted.size(), plan});
    }
    const std::vector<std::string> ranges =
        connections_.size() > 1 ? KeyRanges(*connections_[0], relation(), DividingKey(), connections_.size())
                                : std::vector<std::string>(1);
    // The hint rules out a covering index, which would give the rows in another order.
    const std::string hint = index_columns_.empty() || !excerpt.where.empty()
                                 ? ""
                                 : fmt::format(" USE INDEX ({})", ranges.size() > 1 ? "PRIMARY" : "");
    std::once_flag noted;
    context().ParallelFor(ranges.size(), [&](size_t /*worker*/, size_t part) {
      Connection& connection = *connections_[part];
      SpoolWriter writer(spool, part, WidthsOf(columns));
      Statement statement(
          connection, runs_as_written ? query_
                                      : fmt::format("SELECT {} FROM {}{}{}", columns.empty() ? "1" : Join(expressions),
                                                    relation(), hint, excerpt.Clauses(ranges[part])));
      mysql::CopyRows(statement, wanted, writer, name());
      if (std::optional<Note> note = ReviewWarnings(connection))
        std::call_once(noted, [&] { AddNote(std::move(*note)); });
    });
  }

  std::shared_ptr<Server> server_;
  std::string table_;
  /// This is empty for a table or a view.
  std::string query_;
  /// These see one snapshot, while there is one.
  std::vector<std::unique_ptr<Connection>> connections_;
  std::string version_;
  std::vector<ColumnPlan> plans_;
  /// Holds the rows of SHOW KEYS. A view has none.
  Connection::Rows index_columns_;
};

}  // namespace

std::unique_ptr<Source> OpenTable(std::shared_ptr<Server> server, std::string name, const std::string& table) {
  return std::make_unique<Table>(std::move(server), std::move(name), table);
}

}  // namespace tieout::mysql
