#include "connectors/sql/adbc/adbc.h"

#include <arrow/record_batch.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "connectors/formats/arrow/arrow_table.h"
#include "connectors/sql/adbc/counted_rows.h"
#include "connectors/sql/adbc/driver_catalog.h"
#include "connectors/sql/adbc/driver_database.h"
#include "connectors/sql/adbc/duckdb_types.h"
#include "connectors/sql/adbc/selection.h"
#include "connectors/sql/adbc/text_rows.h"
#include "connectors/sql/client/sql_table.h"
#include "connectors/sql/client/sql_text.h"

namespace tieout {
namespace {

class AdbcSource final : public SqlTable {
 public:
  /// Takes the columns from the connection's open result. If `has_rows`, that result also supplies the rows.
  AdbcSource(std::shared_ptr<const DriverDatabase> database, std::string table,
             std::unique_ptr<DriverConnection> connection, bool has_rows)
      : SqlTable(connection->name(), database->Relation(table), database->dialect(), database->driver()->context()),
        database_(std::move(database)),
        table_(std::move(table)),
        connection_(std::move(connection)),
        has_rows_(has_rows),
        selection_(*database_, IsQuery(table_) ? WithoutTerminator(table_, database_->dialect()) : table_,
                   *connection_->schema()),
        columns_(name(), selection_.arriving(), database_->driver()->context()) {
    mutable_fields() = selection_.Retyped(columns_.fields());
    if (const std::string_view losses = database_->driver()->settings().losses; !losses.empty())
      AddNote({"lossy_driver", fmt::format("{}: this driver {}", name(), losses)});
  }

  void Fetch(const FetchRequest& request) override {
    SqlTable::Fetch(request);
    // The driver then frees its memory before the comparison needs it.
    connection_.reset();
  }

  std::vector<int> PrimaryKey() override {
    if (IsQuery(table_)) return {};
    try {
      DriverCatalog catalog(database_->driver());
      const std::optional<DriverCatalog::Entry> entry = catalog.Find(table_);
      return entry ? PlacesOfKey(fields(), catalog.PrimaryKeyOf(*entry)) : std::vector<int>();
    } catch (const Error&) {
      // Not every driver reports primary keys, and a key can still be inferred from the rows.
      return {};
    }
  }

  std::optional<TableDeclaration> Declaration() override {
    return TableDeclaration{.dialect = std::string(database_->dialect().name),
                            .relation = IsQuery(table_) ? "" : database_->Relation(table_)};
  }

 private:
  void RefuseGarbledBooleans(const std::vector<int>& columns) const {
    const std::pair<std::string, std::string> lossless("arrow_lossless_conversion", "true");
    if (std::ranges::count(database_->driver()->settings().options, lossless) == 0) return;
    for (const int column : columns) {
      const Field& field = fields()[static_cast<size_t>(column)];
      if (!HasNestedBoolean(field.type)) continue;
      Fail("{}: column \"{}\" has nested booleans, which DuckDB's driver garbles; name the file itself, as FILE#TABLE",
           name(), field.name);
    }
  }

  /// Starts to read an excerpt, unless the rows are already on their way. Returns whether they come with a count.
  bool Request(DriverConnection& connection, const Excerpt& excerpt) {
    const std::vector<int>& columns = excerpt.columns;
    // The drivers of Databricks and BigQuery hide a broken stream, and only BigQuery's announces a count.
    if (dialect() != SqlDialect::kDatabricks) {
      if (!std::exchange(has_rows_, false)) connection.Execute(selection_.Sql(columns, excerpt.Clauses()));
      if (dialect() != SqlDialect::kBigQuery || connection.announced_rows()) return false;
      // BigQuery's announces 0 both for no rows and for an unknown number. A query must not run again to tell which.
      if (IsQuery(table_)) {
        RequireNoRows(connection);
        return false;
      }
    }
    connection.Execute(selection_.CountedSql(columns, excerpt.Clauses()));
    return true;
  }

  void RequireNoRows(DriverConnection& connection) const {
    while (const std::shared_ptr<arrow::RecordBatch> batch = connection.Next()) {
      if (batch->num_rows() == 0) continue;
      Fail(
          "{}: the driver does not say how many rows there are, so some could be lost unseen; save the query as a "
          "view, and name that",
          name());
    }
  }

  bool CanRunAgain() const override { return !has_rows_ && !IsQuery(table_); }
  std::string ValueOf(int field) const override {
    return selection_.PlainValue(field, fields()[static_cast<size_t>(field)]);
  }
  void ForEachRow(const std::string& sql, const RowVisitor& visit) override {
    ForEachTextRow(*connection_, sql, visit);
  }

  void CopyRows(const Excerpt& excerpt, Spool& spool) override {
    RefuseGarbledBooleans(excerpt.columns);
    const bool has_count = Request(*connection_, excerpt);
    CountedRows counted(*connection_);
    SpoolWriter writer(spool, 0, WidthsOf(excerpt.columns));
    columns_.CopyTo(writer, excerpt.columns, [&] { return has_count ? counted.Next() : connection_->Next(); });
  }

  std::shared_ptr<const DriverDatabase> database_;
  std::string table_;
  std::unique_ptr<DriverConnection> connection_;
  bool has_rows_;
  Selection selection_;
  ArrowTable columns_;
};

class AnyDatabase final : public DriverDatabase {
 public:
  using DriverDatabase::DriverDatabase;

  std::unique_ptr<Source> Open(const std::string& typed) override {
    const bool is_query = IsQuery(typed);
    const std::string table = is_query ? typed : dialect().FoldTableName(typed);
    const auto source = [&](std::unique_ptr<DriverConnection> connection, bool has_rows) {
      return std::make_unique<AdbcSource>(std::static_pointer_cast<DriverDatabase>(shared_from_this()), table,
                                          std::move(connection), has_rows);
    };
    const std::string bare = is_query ? WithoutTerminator(table, dialect()) : table;
    const std::string all = "SELECT * FROM " + Relation(bare);
    // Snowflake and Databricks get a statement around a query, which cannot be written until its columns are known.
    if (dialect() == SqlDialect::kSnowflake)
      return source(Start(table, is_query ? bare : all, &DriverConnection::Describe), false);
    const bool runs_now = is_query && dialect() != SqlDialect::kDatabricks;
    // SQLite's driver infers the types from the rows, so an empty result would not show them.
    if (runs_now || dialect() == SqlDialect::kSqlite) return source(Start(table, is_query ? table : all), true);
    return source(Start(table, all + " WHERE 1 = 0"), false);
  }
};

}  // namespace

std::shared_ptr<Database> ConnectAdbc(const std::string& url, Context& context) {
  return std::make_shared<AnyDatabase>(DriverSettings::OfUrl(url), context);
}

}  // namespace tieout
