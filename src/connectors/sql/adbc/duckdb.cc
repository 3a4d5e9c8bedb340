#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/formats/arrow/arrow_table.h"
#include "connectors/sql/adbc/adbc.h"
#include "connectors/sql/adbc/driver_catalog.h"
#include "connectors/sql/adbc/driver_database.h"
#include "connectors/sql/adbc/duckdb_types.h"
#include "connectors/sql/adbc/text_rows.h"
#include "connectors/sql/client/sql_table.h"
#include "connectors/sql/client/sql_text.h"
#include "connectors/storage/arrow_status.h"

namespace tieout {
namespace {

/// Reads a DuckDB table or query. DuckDB can describe a query without running it, so even a query reads only the
/// columns that are fetched.
class DuckdbSource final : public SqlTable {
 public:
  /// The connection's open result must be that of DESCRIBE for the table.
  DuckdbSource(const DriverDatabase& database, const std::string& table, std::unique_ptr<DriverConnection> connection)
      : SqlTable(connection->name(),
                 database.Relation(IsQuery(table) ? WithoutTerminator(table, database.dialect()) : table),
                 SqlDialect::kDuckdb, database.driver()->context()),
        connection_(std::move(connection)),
        is_query_(IsQuery(table)) {
    std::vector<std::string> types;
    std::vector<std::string> announced;
    for (const Value& column : connection_->Rows()) {
      const std::string& type = types.emplace_back(MemberOf(column, "column_type").bytes());
      const std::string alias =
          " AS " + database.dialect().QuoteName(std::string(MemberOf(column, "column_name").bytes()));
      // Columns are selected by position, because a subquery renames those whose names differ only in case.
      const std::string place = fmt::format("#{}", types.size());
      const std::string sent = WithBytesForNestedBooleans(type);
      announced.push_back(LosslessExpression(place, type) + alias);
      expressions_.push_back(
          LosslessExpression(sent == type ? place : fmt::format("CAST({} AS {})", place, sent), sent) + alias);
    }
    connection_->Execute(fmt::format("SELECT {} FROM {} LIMIT 0", Join(announced), relation()));
    schema_ = connection_->schema();
    mutable_fields() = columns_.emplace(name(), *schema_, database.driver()->context()).fields();

    bool is_stored = false;
    if (!IsQuery(table)) {
      DriverCatalog catalog(database.driver());
      const std::optional<DriverCatalog::Entry> entry = catalog.Find(table);
      is_stored = entry && entry->is_stored;
      if (is_stored) {
        key_ = PlacesOfKey(fields(), catalog.PrimaryKeyOf(*entry));
        stored_name_ = entry->parts;
      }
    }
    for (size_t column = 0; column < types.size(); ++column) {
      Field& field = mutable_fields()[column];
      values_.push_back(PlainValue(is_query_ ? fmt::format("#{}", column + 1) : dialect().QuoteName(field.name),
                                   types[column], field.type));
      if (types[column] == "BIGNUM") field = Field::DeclaredText(field.name, Type::AnyNumber());
      if (IsDateOrTimestamp(field.type) && (!is_stored || HoldsInfinity(column)))
        field = Field::DeclaredText(field.name, field.type);
    }
  }

  void Fetch(const FetchRequest& request) override {
    SqlTable::Fetch(request);
    // DuckDB closes with its last connection, and so frees its memory before the comparison needs it.
    connection_.reset();
  }

  std::vector<int> PrimaryKey() override { return key_; }

  std::vector<std::vector<int>> UniqueKeys() override {
    if (stored_name_.empty()) return {};
    connection_->Execute(fmt::format(
        "SELECT constraint_index AS number, unnest(constraint_column_names) AS name FROM duckdb_constraints() "
        "WHERE constraint_type = 'UNIQUE' AND schema_name = {} AND table_name = {}",
        SqlDialect::kDuckdb.QuoteText(stored_name_[1]), SqlDialect::kDuckdb.QuoteText(stored_name_[2])));
    std::vector<std::vector<std::string>> rows;
    for (const Value& row : connection_->Rows())
      rows.push_back({MemberOf(row, "number").ToString(), MemberOf(row, "name").ToString()});
    return PlacesOfKeys(fields(), rows);
  }

  std::optional<TableDeclaration> Declaration() override {
    TableDeclaration table{.dialect = std::string(dialect().name), .relation = is_query_ ? "" : relation()};
    if (stored_name_.empty()) return table;
    // The catalog gives a generated column's expression as its default. Only the table's definition tells them apart.
    connection_->Execute(fmt::format(
        "SELECT column_name, data_type, CAST(NOT is_nullable AS INTEGER) AS required, "
        "CAST(starts_with(column_default, 'nextval(') AS INTEGER) AS identity, "
        "CAST(list_bool_or([contains(t.sql, name || ' ' || data_type || ' GENERATED ALWAYS AS') FOR name IN "
        "['(' || column_name, ' ' || column_name, '\"' || replace(column_name, '\"', '\"\"') || '\"']]) AS INTEGER) AS "
        "generated "
        "FROM duckdb_columns() c JOIN duckdb_tables() t USING (table_oid) WHERE t.schema_name = {} AND t.table_name = "
        "{}",
        dialect().QuoteText(stored_name_[1]), dialect().QuoteText(stored_name_[2])));
    for (const Value& column : connection_->Rows()) {
      const auto is = [&](std::string_view member) { return MemberOf(column, member).number().sign() != 0; };
      table.columns[std::string(MemberOf(column, "column_name").bytes())] = {
          .type = std::string(MemberOf(column, "data_type").bytes()),
          .is_generated = is("generated"),
          .is_identity = is("identity"),
          .refuses_null = is("required")};
    }
    return table;
  }

 private:
  /// Reinterprets the bytes that were selected in place of nested booleans as the booleans that the schema announces.
  std::shared_ptr<arrow::RecordBatch> AsAnnounced(std::shared_ptr<arrow::RecordBatch> batch,
                                                  const std::vector<int>& columns) const {
    for (int i = 0; batch && std::cmp_less(i, columns.size()); ++i) {
      const int column = columns[static_cast<size_t>(i)];
      if (!HasNestedBoolean(fields()[static_cast<size_t>(column)].type)) continue;
      const std::shared_ptr<arrow::Field>& field = schema_->field(column);
      batch = Unwrap(batch->SetColumn(i, field, Unwrap(batch->column(i)->View(field->type()))));
    }
    return batch;
  }

  /// Returns whether a column has an infinite time. DuckDB answers from a stored table's statistics, without a scan.
  bool HoldsInfinity(size_t column) {
    connection_->Execute(
        fmt::format("(SELECT 1 FROM {0} WHERE #{1} = 'infinity' LIMIT 1) UNION ALL (SELECT 1 FROM {0} WHERE #{1} = "
                    "'-infinity' LIMIT 1)",
                    relation(), column + 1));
    return !connection_->Rows().empty();
  }

  std::string ValueOf(int field) const override { return values_[static_cast<size_t>(field)]; }
  bool EnforcesPrimaryKey() const override { return true; }
  void ForEachRow(const std::string& sql, const RowVisitor& visit) override {
    ForEachTextRow(*connection_, sql, visit);
  }

  // No snapshot is needed, because no one can write to a file that is open for reading.
  void CopyRows(const Excerpt& excerpt, Spool& spool) override {
    const std::vector<int>& columns = excerpt.columns;
    std::vector<std::string> selected;
    selected.reserve(columns.size());
    for (const int column : columns) selected.push_back(expressions_[static_cast<size_t>(column)]);
    connection_->Execute(
        fmt::format("SELECT {} FROM {}{}", selected.empty() ? "1" : Join(selected), relation(), excerpt.Clauses()));
    SpoolWriter writer(spool, 0, WidthsOf(columns));
    const auto spell_times = [&](Batch& batch) {
      for (size_t i = 0; i < columns.size(); ++i) {
        const Field& field = fields()[static_cast<size_t>(columns[i])];
        if (field.is_declared && IsDateOrTimestamp(field.declared_type()))
          batch.columns[i] = SpellTimes(batch.columns[i], field.declared_type());
      }
    };
    columns_->CopyTo(writer, columns, [&] { return AsAnnounced(connection_->Next(), columns); }, spell_times);
  }

  std::unique_ptr<DriverConnection> connection_;
  bool is_query_;
  /// Holds the catalog, schema and name of a stored table, and nothing for any other.
  std::vector<std::string> stored_name_;
  std::vector<std::string> expressions_;
  std::vector<std::string> values_;
  std::shared_ptr<arrow::Schema> schema_;
  std::optional<ArrowTable> columns_;
  std::vector<int> key_;
};

class DuckdbDatabase final : public DriverDatabase {
 public:
  using DriverDatabase::DriverDatabase;

  std::unique_ptr<Source> Open(const std::string& table) override {
    return std::make_unique<DuckdbSource>(
        *this, table, Start(table, "DESCRIBE " + (IsQuery(table) ? table : "SELECT * FROM " + Relation(table))));
  }
};

DriverSettings SettingsFor(const std::string& path, const Context& context) {
  // Each side gets a quarter of the limit, since both may be DuckDB files. The rest is idle while they are copied.
  constexpr uint64_t kMemoryPerThread = 32'000'000;
  const uint64_t memory = std::max(context.memory_limit() / 4, kMemoryPerThread);
  static std::atomic<int> opened = 0;
  DriverSettings settings{
      .name = path,
      // The driver manager's run path lets it find a library that is installed beside it.
      .drivers = {"libduckdb.so", "duckdb"},
      .how_to_install = "install libduckdb from conda-forge into tieout's environment, or run `dbc install duckdb`",
      .options =
          {// The path is made absolute, because names like `md:x` and `~` are special to DuckDB.
           {"path", std::filesystem::absolute(path).string()},
           {"memory_limit", fmt::format("{}B", memory)},
           {"threads", std::to_string(std::min<uint64_t>(context.threads(), memory / kMemoryPerThread))},
           // DuckDB would otherwise spill beside the file. It creates and removes this folder itself.
           {"temp_directory",
            fmt::format("{}/tieout-duckdb-{:x}-{}", context.temp_directory(), context.seed(), opened++)}},
      .dialect = SqlDialect::kDuckdb};
  settings.SetDuckdbDefaults();
  return settings;
}

}  // namespace

std::shared_ptr<Database> OpenDuckdb(const std::string& path, Context& context) {
  try {
    return std::make_shared<DuckdbDatabase>(SettingsFor(path, context), context);
  } catch (const Error& error) {
    if (std::string_view(error.what()).find("Conflicting lock") == std::string_view::npos) throw;
    Fail("{} is locked by a program that has it open for writing; close that, or have it open the file read-only",
         path);
  }
}

}  // namespace tieout
