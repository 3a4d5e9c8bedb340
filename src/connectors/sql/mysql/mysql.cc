#include "connectors/sql/mysql/mysql.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "connectors/sql/client/connecting.h"
#include "connectors/sql/client/sql_text.h"
#include "connectors/sql/mysql/legacy_text.h"
#include "connectors/sql/mysql/rows.h"
#include "connectors/sql/mysql/warnings.h"
#include "source/spooled_source.h"

namespace tieout {
namespace mysql {
namespace {

class Server final : public Database {
 public:
  Server(const std::string& url, Context& context) : address_(Address::Parse(url)), context_(&context) {
    spare_.GiveBack(std::make_unique<Connection>(address_, context));
  }

  std::unique_ptr<Source> Open(const std::string& table) override;
  std::vector<std::string> ListTables() override { return List("SHOW TABLES", ""); }
  const SqlDialect& dialect() const override { return SqlDialect::kMysql; }

  /// Calls `use` with a connection whose errors begin with `place`.
  void WithConnection(const std::string& place, const std::function<void(Connection&)>& use) {
    std::unique_ptr<Connection> connection = spare_.TakeOrConnect(address_, *context_);
    connection->set_place(place);
    use(*connection);
    spare_.GiveBack(std::move(connection));
  }

  Connection::Rows Query(const std::string& place, const std::string& sql) {
    Connection::Rows rows;
    WithConnection(place, [&](Connection& connection) { rows = connection.Query(sql); });
    return rows;
  }

  Context& context() const { return *context_; }

 private:
  std::vector<std::string> List(const std::string& sql, const std::string& prefix) {
    std::vector<std::string> names;
    for (const std::vector<std::string>& row : Query(address_.masked, sql))
      names.push_back(prefix + TableNameOf(row[0]));
    std::ranges::sort(names);
    return names;
  }

  Address address_;
  Context* context_;
  SpareConnection<Connection> spare_;
};

class Table final : public SpooledSource {
 public:
  Table(std::shared_ptr<Server> server, std::string name, const std::string& table)
      : SpooledSource(std::move(name), server->context()),
        server_(std::move(server)),
        query_(IsQuery(table) ? table : ""),
        relation_(server_->Relation(table)) {
    server_->WithConnection(this->name(), [&](Connection& connection) {
      const std::string all = query_.empty() ? "SELECT * FROM " + relation_ : query_;
      plans_ = Statement(connection, all).Columns();
      FindLegacyText(connection, all, plans_);
    });
    if (plans_.empty()) Fail("{}: that statement gives no rows; write a plain SELECT", this->name());
    for (const ColumnPlan& plan : plans_) mutable_fields().push_back(plan.field);
    RefuseRepeatedNames(fields(), this->name());
    if (!query_.empty()) return;
    NoteInvisibleColumns();
    index_columns_ = server_->Query(this->name(), "SHOW KEYS FROM " + relation_);
  }

  std::vector<int> PrimaryKey() override {
    const std::vector<std::vector<int>> keys = KeysOf(/*primary=*/true);
    return keys.empty() ? std::vector<int>() : keys[0];
  }

  std::vector<std::vector<int>> UniqueKeys() override { return KeysOf(/*primary=*/false); }
  std::string Version() const override { return version_; }

  std::optional<TableDeclaration> Declaration() override {
    TableDeclaration table{.dialect = std::string(server_->dialect().name),
                           .relation = query_.empty() ? relation_ : ""};
    if (!query_.empty()) return table;
    for (const std::vector<std::string>& row : server_->Query(name(), "SHOW COLUMNS FROM " + relation_))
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
    for (const std::vector<std::string>& row : server_->Query(name(), "SHOW COLUMNS FROM " + relation_)) {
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

  void Copy(const std::vector<int>& columns, Spool& spool) override {
    const bool runs_as_written = RunsAsWritten(columns);
    std::vector<WantedColumn> wanted;
    std::vector<std::string> expressions;
    for (const int column : columns) {
      const ColumnPlan& plan = plans_[static_cast<size_t>(column)];
      std::string& expression = expressions.emplace_back(server_->dialect().QuoteName(plan.field.name));
      if (!plan.cast.empty()) expression = fmt::format("CAST({0} AS {1}) AS {0}", expression, plan.cast);
      if (plan.is_legacy_text) expression = fmt::format("{} AS {}", LosslessText(expression), expression);
      if (plan.is_legacy_text && runs_as_written) NoteLegacyText(plan.field.name);
      wanted.push_back({runs_as_written ? static_cast<size_t>(column) : wanted.size(), plan});
    }
    // USE INDEX () rules out a covering index, which would give the rows in another order.
    const std::string sql = runs_as_written
                                ? query_
                                : fmt::format("SELECT {} FROM {}{}", columns.empty() ? "1" : Join(expressions),
                                              relation_, index_columns_.empty() ? "" : " USE INDEX ()");
    server_->WithConnection(name(), [&](Connection& connection) {
      connection.Query("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
      const std::vector<std::string> state = connection.Query("SELECT version(), now()").at(0);
      version_ = fmt::format("MySQL {}, snapshot at {} UTC", state.at(0), state.at(1));
      SpoolWriter writer(spool, 0, WidthsOf(columns));
      Statement statement(connection, sql);
      CopyRows(statement, wanted, writer, name());
      if (std::optional<Note> note = ReviewWarnings(connection)) AddNote(std::move(*note));
      connection.Query("ROLLBACK");
    });
  }

  std::shared_ptr<Server> server_;
  /// This is empty for a table or a view.
  std::string query_;
  std::string relation_;
  std::string version_;
  std::vector<ColumnPlan> plans_;
  /// Holds the rows of SHOW KEYS. A view has none.
  Connection::Rows index_columns_;
};

std::unique_ptr<Source> Server::Open(const std::string& table) {
  const std::string name = address_.masked + "#" + table;
  try {
    return std::make_unique<Table>(std::static_pointer_cast<Server>(shared_from_this()), name, table);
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

}  // namespace
}  // namespace mysql

std::shared_ptr<Database> ConnectMysql(const std::string& url, Context& context) {
  return std::make_shared<mysql::Server>(url, context);
}

}  // namespace tieout
