#include "connectors/sql/sqlite/sqlite.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "connectors/sql/client/sql_text.h"
#include "connectors/sql/sqlite/connection.h"
#include "source/spooled_source.h"

namespace tieout {
namespace {

/// The base class of SQLite sources. A column's type depends on all its cells, so opening a source scans every row.
class SqliteSource : public SpooledSource {
 public:
  SqliteSource(std::string name, TableDeclaration declaration, Context& context)
      : SpooledSource(std::move(name), context), declaration_(std::move(declaration)) {}

  std::optional<TableDeclaration> Declaration() final { return declaration_; }

 protected:
  /// Runs the statement to its end, and sets the fields. If `copy` is not null, it receives the packed cells.
  void Survey(SqliteStatement& statement, SpoolWriter* copy) {
    std::vector<Field>& found = mutable_fields();
    for (int column = 0; column < statement.column_count(); ++column)
      found.push_back({.name = statement.NameOf(column), .type = {}});
    RefuseRepeatedNames(found, name());
    censuses_.resize(found.size());
    while (statement.Step()) {
      for (size_t column = 0; column < found.size(); ++column) {
        const SqliteCell cell = statement.Cell(static_cast<int>(column));
        censuses_[column].Count(cell);
        if (copy != nullptr) cell.Pack(*copy, column);
      }
      if (copy != nullptr) copy->EndRow();
    }
    for (size_t column = 0; column < found.size(); ++column)
      found[column] =
          censuses_[column].FieldFor(found[column].name, statement.DeclaredTypeOf(static_cast<int>(column)));
  }

  /// Spools one row. `cell(n)` returns the row's cell in `columns[n]`.
  template <typename Cells>
  void AppendRow(SpoolWriter& writer, const std::vector<int>& columns, const Cells& cell) const {
    for (size_t i = 0; i < columns.size(); ++i)
      cell(i).Append(writer, i, fields()[static_cast<size_t>(columns[i])].type);
    writer.EndRow();
  }

  virtual void CopyRows(const std::vector<int>& columns, SpoolWriter& writer) = 0;

 private:
  void Copy(const std::vector<int>& columns, Spool& spool) final {
    SpoolWriter writer(spool, 0, WidthsOf(columns));
    CopyRows(columns, writer);
    writer.Flush();
    for (const int column : columns) {
      const auto place = static_cast<size_t>(column);
      if (std::optional<Note> note = censuses_[place].NoteFor(name(), fields()[place])) AddNote(std::move(*note));
    }
  }

  TableDeclaration declaration_;
  std::vector<SqliteCensus> censuses_;
};

/// Reads a query, a view or a virtual table. These may be slow or differ from run to run, so the statement runs once
/// and all its cells are kept.
class QuerySource final : public SqliteSource {
 public:
  QuerySource(const std::string& name, const SqliteConnection& connection, const std::string& sql,
              TableDeclaration declaration, Context& context)
      : SqliteSource(name, std::move(declaration), context), packed_(std::in_place, context) {
    SqliteStatement statement(connection, name, sql);
    SpoolWriter writer(*packed_, 0, std::vector<uint32_t>(static_cast<size_t>(statement.column_count()), 0));
    Survey(statement, &writer);
    writer.Flush();
    packed_->Seal();
    connection.CheckUnchanged();
    if (!connection.TakesNameForText(sql)) return;
    AddNote({"name_read_as_text", name + ": a name in double quotes is no column's, so SQLite took it for a constant "
                                         "text; check its spelling, and put text in single quotes"});
  }

 private:
  void CopyRows(const std::vector<int>& columns, SpoolWriter& writer) override {
    for (size_t split = 0; split < packed_->split_count(); ++split) {
      const std::unique_ptr<BatchReader> reader = packed_->Read({.split = split, .columns = columns});
      while (const std::optional<SourceBatch> batch = reader->Next()) {
        for (size_t row = 0; row < batch->rows; ++row)
          AppendRow(writer, columns, [&](size_t i) { return SqliteCell::Unpack(batch->columns[i].Cell(row)); });
      }
    }
    packed_.reset();
  }

  std::optional<Spool> packed_;
};

/// Reads a stored table. Scanning it twice is cheaper than copying all of it, and the transaction keeps it unchanged.
class TableSource final : public SqliteSource {
 public:
  /// `from` is the part of the SELECT statement that follows the list of columns.
  TableSource(const std::string& name, std::shared_ptr<const SqliteConnection> connection, std::string from,
              std::vector<std::string> key, TableDeclaration declaration, Context& context)
      : SqliteSource(name, std::move(declaration), context),
        connection_(std::move(connection)),
        from_(std::move(from)),
        key_(std::move(key)) {
    SqliteStatement statement(*connection_, name, "SELECT * " + from_);
    Survey(statement, nullptr);
  }

  std::vector<int> PrimaryKey() override { return PlacesOfKey(fields(), key_); }

  std::vector<std::vector<int>> UniqueKeys() override {
    SqliteStatement columns(
        *connection_, name(),
        "SELECT l.name, coalesce(c.name, '') FROM pragma_index_list(?) l, pragma_index_info(l.name) c "
        "WHERE \"unique\" AND origin <> 'pk' AND NOT partial ORDER BY l.name, seqno",
        {SplitTableName(Declaration().value_or(TableDeclaration()).relation).back()});
    std::vector<std::vector<std::string>> rows;
    while (columns.Step()) rows.push_back({std::string(columns.Cell(0).bytes), std::string(columns.Cell(1).bytes)});
    return PlacesOfKeys(fields(), rows);
  }

 private:
  void CopyRows(const std::vector<int>& columns, SpoolWriter& writer) override {
    // The connection is released after the copy, because writers must wait for as long as anyone holds it.
    const std::shared_ptr<const SqliteConnection> connection = std::move(connection_);
    SqliteStatement statement(*connection, name(),
                              fmt::format("SELECT {} {}", ColumnList(SqlDialect::kSqlite, fields(), columns), from_));
    try {
      while (statement.Step())
        AppendRow(writer, columns, [&](size_t i) { return statement.Cell(static_cast<int>(i)); });
      writer.Flush();
    } catch (const InternalError&) {
      // A cell does not fit the type that the survey found, which happens if the file has changed.
      connection->CheckUnchanged();
      throw;
    }
    connection->CheckUnchanged();
  }

  std::shared_ptr<const SqliteConnection> connection_;
  std::string from_;
  std::vector<std::string> key_;
};

class SqliteDatabase final : public Database {
 public:
  SqliteDatabase(const std::string& path, Context& context)
      : connection_(std::make_shared<SqliteConnection>(path, context)), context_(&context) {}

  const SqlDialect& dialect() const override { return SqlDialect::kSqlite; }

  std::unique_ptr<Source> Open(const std::string& table) override {
    const std::string name = connection_->path() + '#' + table;
    if (IsQuery(table)) {
      RefuseWriting(name, table, dialect());
      return std::make_unique<QuerySource>(name, *connection_, table, Declare(""), *context_);
    }
    const std::vector<std::string> parts = SplitTableName(table);
    SqliteStatement listed(*connection_, name, "SELECT type, wr FROM pragma_table_list(?) WHERE schema = 'main'",
                           {parts.back()});
    const bool is_in_main = parts.size() == 1 || (parts.size() == 2 && EqualsIgnoringAsciiCase(parts[0], "main"));
    if (!is_in_main || !listed.Step()) FailNoTable(connection_->path(), table, ListTables());
    std::string from = "FROM " + Relation(table);
    if (listed.Cell(0).bytes != "table")
      return std::make_unique<QuerySource>(name, *connection_, "SELECT * " + from, Declare(table), *context_);

    std::vector<std::string> key =
        Texts("SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", {parts.back()});
    // An index that covers the fetched columns would give the rows in its own order.
    from += listed.Cell(1).integer == 0 ? " NOT INDEXED" : " ORDER BY " + Join(StoredOrderOf(parts.back()));
    return std::make_unique<TableSource>(name, connection_, std::move(from), std::move(key), Declare(table), *context_);
  }

  std::vector<std::string> ListTables() override {
    std::vector<std::string> tables = Texts(
        "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type <> 'shadow' "
        "AND name NOT LIKE 'sqlite!_%' ESCAPE '!' ORDER BY name");
    for (std::string& table : tables) table = TableNameOf(table);
    return tables;
  }

 private:
  /// `table` is empty for a query.
  TableDeclaration Declare(const std::string& table) const {
    TableDeclaration declared{.dialect = std::string(dialect().name), .relation = table.empty() ? "" : Relation(table)};
    if (table.empty()) return declared;
    // No pragma gives a column's collation, so the table's definition is searched for any.
    SqliteStatement columns(
        *connection_, connection_->path(),
        "SELECT c.name, lower(c.type), hidden > 1, pk = 1 AND lower(c.type) = 'integer' AND max(pk) OVER () = 1, "
        "\"notnull\", t.type = 'table' AND t.sql NOT LIKE '%collate%' FROM pragma_table_xinfo(?1) c, sqlite_schema t "
        "WHERE t.name = ?1 COLLATE NOCASE AND t.type IN ('table', 'view')",
        {SplitTableName(table).back()});
    while (columns.Step()) {
      const auto is = [&](int column) { return columns.Cell(column).integer != 0; };
      declared.columns[std::string(columns.Cell(0).bytes)] = {.type = std::string(columns.Cell(1).bytes),
                                                              .is_generated = is(2),
                                                              .is_identity = is(3),
                                                              .refuses_null = is(3) || is(4),
                                                              .compares_exactly = is(5)};
    }
    return declared;
  }

  /// Returns the ORDER BY terms for the stored order of a WITHOUT ROWID table, which SQLite can give without sorting.
  std::vector<std::string> StoredOrderOf(const std::string& table) const {
    SqliteStatement statement(*connection_, connection_->path(),
                              "SELECT name, coll, \"desc\" FROM pragma_index_xinfo(?) WHERE key ORDER BY seqno",
                              {table});
    std::vector<std::string> terms;
    while (statement.Step()) {
      terms.push_back(fmt::format("{} COLLATE {}{}", dialect().QuoteName(statement.Cell(0).bytes),
                                  dialect().QuoteName(statement.Cell(1).bytes),
                                  statement.Cell(2).integer == 0 ? "" : " DESC"));
    }
    return terms;
  }

  std::vector<std::string> Texts(const std::string& sql, const std::vector<std::string>& parameters = {}) const {
    SqliteStatement statement(*connection_, connection_->path(), sql, parameters);
    std::vector<std::string> texts;
    while (statement.Step()) texts.emplace_back(statement.Cell(0).bytes);
    return texts;
  }

  std::shared_ptr<const SqliteConnection> connection_;
  Context* context_;
};

}  // namespace

std::shared_ptr<Database> OpenSqlite(const std::string& path, Context& context) {
  return std::make_shared<SqliteDatabase>(path, context);
}

}  // namespace tieout
