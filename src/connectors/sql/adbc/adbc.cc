#include "connectors/sql/adbc/adbc.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "connectors/formats/arrow/arrow_table.h"
#include "connectors/sql/adbc/driver_catalog.h"
#include "connectors/sql/adbc/driver_database.h"
#include "connectors/sql/adbc/duckdb_types.h"
#include "connectors/sql/client/sql_text.h"
#include "source/spooled_source.h"

namespace tieout {
namespace {

class AdbcSource final : public SpooledSource {
 public:
  /// Takes the columns from the connection's open result. If `has_rows`, that result also supplies the rows.
  AdbcSource(std::shared_ptr<const DriverDatabase> database, std::string table,
             std::unique_ptr<DriverConnection> connection, bool has_rows)
      : SpooledSource(connection->name(), database->driver()->context()),
        database_(std::move(database)),
        table_(std::move(table)),
        connection_(std::move(connection)),
        has_rows_(has_rows),
        columns_(name(), *connection_->schema(), database_->driver()->context()) {
    mutable_fields() = columns_.fields();
    if (const std::string_view losses = database_->driver()->settings().losses; !losses.empty())
      AddNote({"lossy_driver", fmt::format("{}: this driver {}", name(), losses)});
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

  void Copy(const std::vector<int>& columns, Spool& spool) override {
    RefuseGarbledBooleans(columns);
    const std::unique_ptr<DriverConnection> connection = std::move(connection_);
    if (!has_rows_) {
      connection->Execute(fmt::format("SELECT {} FROM {}", ColumnList(database_->dialect(), fields(), columns),
                                      database_->Relation(table_)));
    }
    SpoolWriter writer(spool, 0, WidthsOf(columns));
    columns_.CopyTo(writer, columns, [&] { return connection->Next(); });
  }

  std::shared_ptr<const DriverDatabase> database_;
  std::string table_;
  std::unique_ptr<DriverConnection> connection_;
  bool has_rows_;
  ArrowTable columns_;
};

class AnyDatabase final : public DriverDatabase {
 public:
  using DriverDatabase::DriverDatabase;

  std::unique_ptr<Source> Open(const std::string& typed) override {
    const bool is_query = IsQuery(typed);
    const std::string table = is_query ? typed : dialect().FoldTableName(typed);
    // SQLite's driver infers the types from the rows, so an empty result would not show them.
    const bool has_rows = is_query || dialect() == SqlDialect::kSqlite;
    const std::string sql = is_query ? table : "SELECT * FROM " + Relation(table) + (has_rows ? "" : " WHERE 1 = 0");
    return std::make_unique<AdbcSource>(std::static_pointer_cast<DriverDatabase>(shared_from_this()), table,
                                        Start(table, sql), has_rows);
  }
};

}  // namespace

std::shared_ptr<Database> ConnectAdbc(const std::string& url, Context& context) {
  return std::make_shared<AnyDatabase>(DriverSettings::OfUrl(url), context);
}

}  // namespace tieout
