#include "connectors/sql/odbc/odbc.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <utility>

#include "base/text.h"
#include "connectors/sql/client/connecting.h"
#include "connectors/sql/client/sql_table.h"
#include "connectors/sql/client/sql_text.h"
#include "connectors/sql/odbc/catalog.h"
#include "connectors/sql/odbc/rows.h"
#include "values/calendar.h"

namespace tieout {
namespace odbc {
namespace {

/// A cursor's first batch is small, in case the rows are large.
constexpr size_t kFirstCursorRows = 64;
constexpr size_t kMostCursorRows = 4096;

class Server final : public Database {
 public:
  Server(const std::string& address, Context& context) : address_(Address::Parse(address)), context_(&context) {
    auto connection = std::make_unique<Connection>(address_, context);
    dialect_ = connection->vendor().dialect;
    spare_.GiveBack(std::move(connection));
  }

  std::unique_ptr<Source> Open(const std::string& typed) override;
  std::vector<std::string> ListTables() override { return List(/*all=*/false); }
  const SqlDialect& dialect() const override { return dialect_; }

  /// Calls `use` within a transaction, on a connection whose errors begin with `place`.
  void WithConnection(const std::string& place, const std::function<void(Connection&)>& use) {
    std::unique_ptr<Connection> connection = spare_.TakeOrConnect(address_, *context_);
    connection->Begin(place);
    use(*connection);
    connection->End();
    spare_.GiveBack(std::move(connection));
  }

  Context& context() const { return *context_; }

 private:
  std::vector<std::string> List(bool all) {
    std::vector<std::string> tables;
    WithConnection(address_.masked, [&](Connection& connection) { tables = TablesOf(connection, all); });
    return tables;
  }

  Address address_;
  Context* context_;
  SqlDialect dialect_;
  SpareConnection<Connection> spare_;
};

class Table final : public SqlTable {
 public:
  Table(std::shared_ptr<Server> server, std::string name, std::string table)
      : SqlTable(std::move(name), server->Relation(table), server->dialect(), server->context()),
        server_(std::move(server)),
        table_(std::move(table)),
        subject_{.relation = relation(), .is_query = IsQuery(table_)} {
    server_->WithConnection(this->name(), [&](Connection& connection) {
      subject_.columns = Describe(connection);
      NameColumns();
      TablePlan plan = connection.vendor().plan(subject_, connection);
      plans_ = std::move(plan.columns);
      for (Note& note : plan.notes) AddNote(std::move(note));
    });
    for (size_t i = 0; i < plans_.size(); ++i) {
      plans_[i].field.name = fields()[i].name;
      mutable_fields()[i] = plans_[i].field;
    }
  }

  std::vector<int> PrimaryKey() override {
    const std::vector<std::vector<int>> keys = KeysBy(PrimaryKeyOf);
    return keys.empty() ? std::vector<int>() : keys[0];
  }

  std::vector<std::vector<int>> UniqueKeys() override {
    std::vector<std::vector<int>> keys = KeysBy(UniqueIndexesOf);
    std::erase(keys, PrimaryKey());
    return keys;
  }

  std::string Version() const override { return version_; }

  std::optional<TableDeclaration> Declaration() override {
    TableDeclaration table{.dialect = std::string(server_->dialect().name),
                           .relation = subject_.is_query ? "" : subject_.relation};
    for (const ColumnPlan& plan : plans_) table.columns[plan.field.name] = plan.declaration;
    return table;
  }

 private:
  struct Selection {
    std::string sql;
    size_t column_count = 0;
    std::vector<WantedColumn> wanted = {};
  };

  std::vector<Described> Describe(Connection& connection) const {
    Statement statement(connection);
    if (!connection.vendor().names_are_labels)
      return statement.Describe(subject_.is_query ? table_ : "SELECT * FROM " + subject_.relation);
    // The labels are whole only if the columns are not all from one table.
    std::vector<Described> columns = statement.Describe("SELECT *, NULL FROM " + subject_.relation);
    if (!columns.empty()) columns.pop_back();
    return columns;
  }

  /// SQL Server gives a computed column no name.
  void NameColumns() {
    if (subject_.columns.empty()) Fail("{}: that statement gives no rows; write a plain SELECT", name());
    for (const Described& column : subject_.columns)
      mutable_fields().push_back(
          {.name = column.name.empty() ? ColumnNameAt(fields().size()) : column.name, .type = {}});
    RefuseRepeatedNames(fields(), name());
  }

  std::vector<std::vector<int>> KeysBy(Rows (*list)(Connection&, const std::string&)) {
    Rows rows;
    if (!subject_.is_query)
      server_->WithConnection(name(), [&](Connection& connection) { rows = list(connection, table_); });
    return PlacesOfKeys(fields(), rows);
  }

  /// Returns whether to run the user's query as it is. As a subquery it may lose its ORDER BY, and SQL Server allows
  /// neither that there, nor WITH, nor a column without a name.
  bool RunsAsWritten(const std::vector<int>& columns) const {
    const auto is_converted = [&](int column) { return plans_[static_cast<size_t>(column)].conversion != "{0}"; };
    if (!subject_.is_query || std::ranges::any_of(columns, is_converted)) return false;
    const std::string query = AsciiLower(table_);
    return columns.size() == plans_.size() || query.find("order") != std::string::npos ||
           query.find("with") != std::string::npos ||
           std::ranges::any_of(subject_.columns, &std::string::empty, &Described::name);
  }

  /// Builds the statement that fetches the columns.
  Selection Select(const Excerpt& excerpt) const {
    const std::vector<int>& columns = excerpt.columns;
    const bool runs_as_written = RunsAsWritten(columns);
    std::vector<WantedColumn> wanted;
    std::vector<std::string> expressions;
    for (const int column : columns) {
      const ColumnPlan& plan = plans_[static_cast<size_t>(column)];
      expressions.push_back(fmt::format(fmt::runtime(plan.conversion), server_->dialect().QuoteName(plan.field.name)));
      wanted.push_back({runs_as_written ? static_cast<size_t>(column) : wanted.size(), wanted.size(), &plan});
    }
    if (runs_as_written) return {table_, plans_.size(), wanted};
    if (expressions.empty()) expressions.emplace_back("1");
    return {fmt::format("SELECT {} FROM {}{}", Join(expressions), subject_.relation, WhereClause({excerpt.where})),
            expressions.size(), wanted};
  }

  /// Runs `sql`, which gives the selected columns, and returns how many rows it gave.
  size_t CopyResult(Connection& connection, const std::string& sql, const Selection& selection, SpoolWriter& writer) {
    Statement statement(connection);
    statement.Execute(sql);
    if (statement.ColumnCount() != selection.column_count)
      Fail("{}: its columns changed while it was read; run again", name());
    return odbc::CopyRows(statement, selection.wanted, connection, writer);
  }

  // Not every server takes any query as a subquery, and not every one keeps a snapshot from statement to statement.
  bool CanRunAgain() const override { return !subject_.is_query; }
  std::string_view ChecksumDialect() const override { return {}; }

  std::string ValueOf(int field) const override {
    const Field& own = fields()[static_cast<size_t>(field)];
    const Type& type = own.declared_type();
    const bool is_known = dialect() == SqlDialect::kSqlServer || dialect() == SqlDialect::kPostgres;
    const bool is_exact = (type.is_numeric() && type.id != TypeId::kFloat) || IsDateOrTimestamp(type);
    return is_known && is_exact ? dialect().QuoteName(own.name) : "";
  }

  void ForEachRow(const std::string& sql, const RowVisitor& visit) override {
    server_->WithConnection(name(), [&](Connection& connection) {
      for (const std::vector<std::string>& row : connection.Query(sql))
        visit(std::vector<std::string_view>(row.begin(), row.end()));
    });
  }

  void CopyRows(const Excerpt& excerpt, Spool& spool) override {
    const std::vector<int>& columns = excerpt.columns;
    for (const int column : columns) {
      const ColumnPlan& plan = plans_[static_cast<size_t>(column)];
      if (plan.note) AddNote(*plan.note);
      if (plan.wire != Wire::kRefused) continue;
      Fail("{}: column \"{}\" has the type \"{}\", which cannot be read exactly; CAST it in a SELECT, or leave it out",
           name(), plan.field.name, plan.declaration.type);
    }
    const Selection selection = Select(excerpt);
    server_->WithConnection(name(), [&](Connection& connection) {
      const int64_t now = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
      version_ = fmt::format("{}, read at {} UTC", connection.product(), PrintTimestamp(Decimal(now)));
      SpoolWriter writer(spool, 0, WidthsOf(columns));
      if (connection.vendor().needs_cursor) {
        connection.Query("DECLARE tieout_rows NO SCROLL CURSOR FOR " + selection.sql);
        size_t rows = kFirstCursorRows;
        while (CopyResult(connection, fmt::format("FETCH {} FROM tieout_rows", rows), selection, writer) > 0)
          rows = std::min(2 * rows, kMostCursorRows);
      } else {
        CopyResult(connection, selection.sql, selection, writer);
      }
      writer.Flush();
      if (connection.vendor().review == nullptr) return;
      if (std::optional<Note> note = connection.vendor().review(connection)) AddNote(std::move(*note));
    });
  }

  std::shared_ptr<Server> server_;
  /// This is a table's name or a query.
  std::string table_;
  Subject subject_;
  std::vector<ColumnPlan> plans_;
  std::string version_;
};

std::unique_ptr<Source> Server::Open(const std::string& typed) {
  const std::string name = address_.masked + "#" + typed;
  const bool is_query = IsQuery(typed);
  if (is_query) RefuseWriting(name, typed, dialect_);
  const std::string table = is_query ? WithoutTerminator(typed, dialect_) : dialect_.FoldTableName(typed);
  try {
    return std::make_unique<Table>(std::static_pointer_cast<Server>(shared_from_this()), name, table);
  } catch (const MissingTable&) {
    if (is_query) throw;
  }
  FailNoTable(name, table, List(/*all=*/SplitTableName(table).size() > 1));
}

}  // namespace
}  // namespace odbc

std::shared_ptr<Database> ConnectOdbc(const std::string& address, Context& context) {
  return std::make_shared<odbc::Server>(address, context);
}

}  // namespace tieout
