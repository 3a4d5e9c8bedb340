#include <algorithm>
#include <bit>
#include <utility>

#include "base/text.h"
#include "connectors/sql/client/mysql_catalog.h"
#include "connectors/sql/odbc/columns.h"
#include "connectors/sql/odbc/connection.h"

namespace tieout::odbc {
namespace {

constexpr uint64_t kLargestVector = 65'535;

std::vector<std::string> CharacterSetsOf(const Subject& subject, Connection& connection) {
  std::vector<std::string> sets;
  sets.reserve(subject.columns.size());
  for (const Described& column : subject.columns)
    sets.push_back(fmt::format("charset(q.{})", SqlDialect::kMysql.QuoteName(column.name)));
  // The outer join gives a row of NULLs that have the columns' types, and reads nothing.
  return connection
      .Query(fmt::format("SELECT {} FROM (SELECT 1) one LEFT JOIN (SELECT * FROM {} LIMIT 0) q ON 0", Join(sets),
                         subject.relation))
      .at(0);
}

ColumnPlan PlanMysqlColumn(const Described& column, const std::string& character_set) {
  const auto stored = [&](Wire wire, Type type, std::string conversion = "{0}") {
    return ColumnPlan{{.name = column.name, .type = std::move(type)}, wire, std::move(conversion)};
  };
  const std::string& name = column.type_name;
  if (name == "null") return stored(Wire::kBytes, Type::Of(TypeId::kNull));
  if (name == "bit") {
    const auto bits = static_cast<int>(std::bit_ceil(std::clamp<uint64_t>(column.size, 8, 64)));
    return stored(Wire::kInteger, Type::Integer(bits, /*is_signed=*/false), "CAST({0} AS UNSIGNED)");
  }
  // MariaDB's driver knows neither JSON nor VECTOR, and only their sizes tell them apart.
  if (name == "json" || (column.type == kUnknownType && column.size > kLargestVector))
    return stored(Wire::kText, Type::Of(TypeId::kJson));
  if (column.type == kUnknownType) return stored(Wire::kBytes, Type::Of(TypeId::kBytes), "CAST({0} AS BINARY)");

  ColumnPlan plan = PlanStandardColumn(column);
  const Type type = plan.field.declared_type();
  if (type.id == TypeId::kFloat && type.width == 4) {
    // The server's text of a FLOAT has six digits, and that of a DOUBLE has all.
    plan.conversion = "{0} + 0e0";
  } else if (type.id == TypeId::kTime) {
    // TIME is both a time of day and a duration. As untyped text, it is read as the other table's column is.
    plan.field.is_declared = false;
  } else if (type.id == TypeId::kText && !character_set.starts_with("utf") &&
             !Among(character_set, {"ucs2", "latin1", "ascii", "binary"})) {
    plan.conversion = mysql::LosslessText("{0}");
  }
  // The server has dates that do not exist, such as 0000-00-00.
  if (plan.wire == Wire::kIsoTime) plan.wire = name == "timestamp" ? Wire::kServerInstant : Wire::kServerTime;
  if (plan.wire == Wire::kServerInstant) plan.field.inferred->zoned = true;
  // The server drops the padding itself, and the driver takes an enum for a char(n).
  if (plan.wire == Wire::kPaddedText) plan.wire = Wire::kText;
  return plan;
}

}  // namespace

TablePlan PlanMysql(const Subject& subject, Connection& connection) {
  TablePlan table;
  const std::vector<std::string> sets = CharacterSetsOf(subject, connection);
  for (size_t i = 0; i < subject.columns.size(); ++i)
    table.columns.push_back(PlanMysqlColumn(subject.columns[i], sets.at(i)));
  if (subject.is_query) return table;
  std::vector<std::string> invisible;
  for (const std::vector<std::string>& row : connection.Query("SHOW COLUMNS FROM " + subject.relation)) {
    const auto plan =
        std::ranges::find_if(table.columns, [&](const ColumnPlan& each) { return each.field.name == row[0]; });
    if (plan == table.columns.end()) {
      invisible.push_back(row[0]);
    } else {
      plan->declaration = mysql::DeclareColumn(row);
    }
  }
  if (!invisible.empty()) {
    table.notes.push_back(
        {"invisible_columns",
         fmt::format("{}: left out {} ({}); name them in a SELECT to compare them", connection.place(),
                     Counted(invisible.size(), "invisible column"), SomeOf(invisible))});
  }
  return table;
}

}  // namespace tieout::odbc
