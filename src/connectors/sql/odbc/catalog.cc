#include "connectors/sql/odbc/catalog.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "connectors/sql/client/database.h"
#include "connectors/sql/odbc/statement.h"

namespace tieout::odbc {
namespace {

// The results of all catalog functions begin with these columns.
constexpr size_t kCatalog = 0;
constexpr size_t kSchema = 1;
constexpr size_t kTable = 2;

std::string CurrentSchema(Connection& connection) {
  const std::string& sql = connection.vendor().current_schema;
  return sql.empty() ? "" : std::string(Trim(connection.Query(sql).at(0).at(0)));
}

CatalogName InSchema(const Connection& connection, const std::string& schema) {
  return connection.vendor().schemas_are_catalogs ? CatalogName{.catalog = schema} : CatalogName{.schema = schema};
}

/// Returns the rows that a catalog function gives for one table, or none if it is unclear which table is meant.
Rows Ask(Connection& connection, const std::string& table, void (Statement::*list)(const CatalogName&)) {
  const std::vector<std::string> parts = SplitTableName(table);
  CatalogName name = InSchema(connection, parts.size() > 1 ? parts[parts.size() - 2] : CurrentSchema(connection));
  if (parts.size() > 2) name.catalog = parts[parts.size() - 3];
  name.table = parts.back();
  Rows rows;
  try {
    Statement statement(connection);
    (statement.*list)(name);
    rows = statement.AllRows();
  } catch (const Error&) {
    // Not every driver reports keys, and one can still be inferred from the rows.
    return {};
  }
  // Some drivers take the name for a pattern, in which _ stands for any character.
  std::erase_if(rows, [&](const auto& row) { return !EqualsIgnoringAsciiCase(row.at(kTable), name.table); });
  const auto is_of_another = [&](const auto& row) { return !std::equal(&row[0], &row[kTable] + 1, rows[0].begin()); };
  return std::ranges::any_of(rows, is_of_another) ? Rows() : rows;
}

}  // namespace

std::vector<std::string> TablesOf(Connection& connection, bool all) {
  const std::string current = all ? "" : CurrentSchema(connection);
  Statement statement(connection);
  statement.ListTables(InSchema(connection, current));
  std::vector<std::string> names;
  for (const std::vector<std::string>& row : statement.AllRows()) {
    const std::string& schema = row.at(connection.vendor().schemas_are_catalogs ? kCatalog : kSchema);
    if (!current.empty() && schema != current) continue;
    std::string& name = names.emplace_back(schema == current ? "" : TableNameOf(schema) + '.');
    name += TableNameOf(row.at(kTable));
    // A name that the database would put in upper case needs quotes to stay as it is.
    if (connection.vendor().dialect.FoldTableName(name) != name)
      name = (schema == current ? "" : InQuotes(schema, '"') + '.') + InQuotes(row[kTable], '"');
  }
  std::ranges::sort(names);
  return names;
}

Rows PrimaryKeyOf(Connection& connection, const std::string& table) {
  constexpr size_t kColumn = 3;
  constexpr size_t kPlace = 4;
  if (const std::string& index = connection.vendor().primary_index; !index.empty()) {
    Rows rows = UniqueIndexesOf(connection, table);
    std::erase_if(rows, [&](const auto& row) { return row[0] != index; });
    return rows;
  }
  Rows rows = Ask(connection, table, &Statement::ListPrimaryKey);
  std::ranges::sort(rows, {}, [&](const auto& row) { return ParseCount(row.at(kPlace)); });
  for (std::vector<std::string>& row : rows) row = {"", row.at(kColumn)};
  return rows;
}

Rows UniqueIndexesOf(Connection& connection, const std::string& table) {
  constexpr size_t kAllowsRepeats = 3;
  constexpr size_t kIndex = 5;
  constexpr size_t kPlace = 7;
  constexpr size_t kColumn = 8;
  constexpr size_t kFilter = 12;
  Rows rows = Ask(connection, table, &Statement::ListUniqueIndexes);
  std::erase_if(rows, [&](const auto& row) { return row.at(kAllowsRepeats) != "0" || !row.at(kFilter).empty(); });
  std::ranges::sort(rows, {}, [&](const auto& row) { return std::tuple(row[kIndex], ParseCount(row[kPlace])); });
  for (std::vector<std::string>& row : rows) row = {row[kIndex], row[kColumn]};
  return rows;
}

}  // namespace tieout::odbc
