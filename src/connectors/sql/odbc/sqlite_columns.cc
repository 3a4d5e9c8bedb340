#include <map>

#include "base/text.h"
#include "connectors/sql/client/database.h"
#include "connectors/sql/odbc/columns.h"
#include "connectors/sql/odbc/sqlite_cell.h"
#include "connectors/sql/odbc/statement.h"

namespace tieout::odbc {

// A column's type depends on all its cells, so they are read once here, and again when they are fetched.
TablePlan PlanSqlite(const Subject& subject, Connection& connection) {
  std::vector<std::string> cells;
  cells.reserve(subject.columns.size());
  for (const Described& column : subject.columns)
    cells.push_back(fmt::format(kTaggedSqliteCell, SqlDialect::kSqlite.QuoteName(column.name)));
  Statement statement(connection);
  statement.Execute(fmt::format("SELECT {} FROM {}", Join(cells), subject.relation));
  std::vector<SqliteCensus> censuses(cells.size());
  std::string storage;
  while (statement.Fetch()) {
    for (size_t i = 0; i < censuses.size(); ++i) {
      try {
        censuses[i].Count(UntagSqliteCell(statement.Read(i, CType::kText), storage));
      } catch (const BadCell& bad) {
        bad.FailIn(connection.place(), subject.columns[i].name);
      }
    }
  }
  // The driver says "varchar" of a column that declares no type, so a table's own declarations are looked up.
  std::map<std::string, std::string> declarations;
  if (!subject.is_query) {
    const std::string name = SqlDialect::kSqlite.QuoteText(SplitTableName(subject.relation).back());
    for (const auto& row : connection.Query(fmt::format("SELECT name, lower(type) FROM pragma_table_xinfo({})", name)))
      declarations[row.at(0)] = row.at(1);
  }
  TablePlan table;
  for (size_t i = 0; i < censuses.size(); ++i) {
    const Described& column = subject.columns[i];
    const std::string& declared = subject.is_query ? column.type_name : declarations[column.name];
    const Field field = censuses[i].FieldFor(column.name, declared);
    table.columns.push_back({.field = field,
                             .wire = Wire::kSqliteCell,
                             .conversion = std::string(kTaggedSqliteCell),
                             .declaration = {.type = declared, .refuses_null = column.refuses_null},
                             .note = censuses[i].NoteFor(connection.place(), field)});
  }
  return table;
}

}  // namespace tieout::odbc
