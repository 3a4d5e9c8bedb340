#include "connectors/sql/adbc/driver_catalog.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/sql/client/database.h"

namespace tieout {
namespace {

std::string TextOf(const Value& object, std::string_view member) {
  return std::string(MemberOf(object, member).bytes());
}

std::vector<Value> ItemsOf(const Value& object, std::string_view member) {
  const Value list = MemberOf(object, member);
  return {list.items().begin(), list.items().end()};
}

/// Calls `visit(parts of its name, table)` for each table in the answer to `ListObjects`.
template <typename Visitor>
void ForEachTable(DriverConnection& connection, const Visitor& visit) {
  for (const Value& catalog : connection.Rows()) {
    for (const Value& schema : ItemsOf(catalog, "catalog_db_schemas")) {
      for (const Value& table : ItemsOf(schema, "db_schema_tables")) {
        visit(
            std::vector{TextOf(catalog, "catalog_name"), TextOf(schema, "db_schema_name"), TextOf(table, "table_name")},
            table);
      }
    }
  }
}

/// Writes the last `count` parts of a table's name, joined by dots.
std::string Written(const std::vector<std::string>& parts, size_t count) {
  std::vector<std::string> written;
  for (const std::string& part : std::span(parts).last(std::min(count, parts.size()))) {
    if (!part.empty()) written.push_back(TableNameOf(part));
  }
  return Join(written, ".");
}

}  // namespace

DriverCatalog::DriverCatalog(const std::shared_ptr<Driver>& driver)
    : connection_(driver, driver->settings().name),
      catalog_(connection_.Option(ADBC_CONNECTION_OPTION_CURRENT_CATALOG)),
      schema_(connection_.Option(ADBC_CONNECTION_OPTION_CURRENT_DB_SCHEMA)) {}

std::vector<DriverCatalog::Entry> DriverCatalog::List(const std::optional<std::string>& catalog,
                                                      const std::optional<std::string>& schema) {
  std::vector<Entry> entries;
  connection_.ListObjects(ADBC_OBJECT_DEPTH_TABLES, catalog, schema, std::nullopt);
  ForEachTable(connection_, [&](std::vector<std::string> parts, const Value& table) {
    const std::string type = AsciiLower(TextOf(table, "table_type"));
    // The driver treats the names as LIKE patterns, so it may also list other catalogs and schemas.
    if (type == "index" || (catalog && parts[0] != *catalog) || (schema && parts[1] != *schema)) return;
    entries.push_back({.parts = std::move(parts), .is_stored = type == "table" || type == "base table"});
  });
  std::ranges::sort(entries, {}, &Entry::parts);
  return entries;
}

std::vector<std::string> DriverCatalog::Names() {
  std::vector<std::string> names;
  for (const Entry& entry : List(catalog_, schema_)) names.push_back(Written(entry.parts, 1));
  return names;
}

std::optional<DriverCatalog::Entry> DriverCatalog::Find(const std::string& table) {
  const std::vector<std::string> parts = SplitTableName(table);
  std::vector<Entry> fitting;
  for (Entry& entry : List(parts.size() < 3 ? catalog_ : std::nullopt, parts.size() < 2 ? schema_ : std::nullopt)) {
    const std::string written = Written(entry.parts, parts.size());
    if (written == Written(parts, parts.size())) return std::move(entry);
    if (EqualsIgnoringAsciiCase(written, Written(parts, parts.size()))) fitting.push_back(std::move(entry));
  }
  return fitting.size() == 1 ? std::optional(std::move(fitting[0])) : std::nullopt;
}

std::vector<std::string> DriverCatalog::PrimaryKeyOf(const Entry& table) {
  const auto given = [&](size_t part) {
    return table.parts[part].empty() ? std::nullopt : std::optional(table.parts[part]);
  };
  connection_.ListObjects(ADBC_OBJECT_DEPTH_ALL, given(0), given(1), given(2));
  std::vector<std::string> key;
  ForEachTable(connection_, [&](const std::vector<std::string>& parts, const Value& listed) {
    for (const Value& constraint : ItemsOf(listed, "table_constraints")) {
      if (parts != table.parts || TextOf(constraint, "constraint_type") != "PRIMARY KEY") continue;
      for (const Value& column : ItemsOf(constraint, "constraint_column_names")) key.emplace_back(column.bytes());
    }
  });
  return key;
}

void DriverCatalog::RequireTable(const std::string& table) {
  const size_t part_count = SplitTableName(table).size();
  std::vector<std::string> names;
  try {
    if (Find(table)) return;
    for (const Entry& entry : List(part_count < 3 ? catalog_ : std::nullopt, std::nullopt)) {
      const bool is_elsewhere = schema_ && entry.parts[1] != *schema_;
      names.push_back(Written(entry.parts, std::max<size_t>(part_count, is_elsewhere ? 2 : 1)));
    }
  } catch (const Error&) {
    // Not every driver can list its tables.
    return;
  }
  FailNoTable(connection_.name(), table, names);
}

}  // namespace tieout
