#include <map>
#include <utility>

#include "base/text.h"
#include "connectors/sql/odbc/columns.h"
#include "connectors/sql/odbc/connection.h"

namespace tieout::odbc {
namespace {

// psqlODBC rewrites values: it turns infinity into the year 9999, drops zones and BC, and takes money for a float. So
// the server is asked for each column's type, and for its cells as text.

struct Scalar {
  Wire wire;
  Type type;
  /// Is true if the cells stay text, because no fixed storage holds them all.
  bool is_spelled = false;
};

std::optional<Scalar> BuiltIn(const std::string& name) {
  static const std::map<std::string, Scalar> kTypes = {
      {"bool", {Wire::kBoolean, Type::Of(TypeId::kBoolean)}},
      {"int2", {Wire::kInteger, Type::Integer(16)}},
      {"int4", {Wire::kInteger, Type::Integer(32)}},
      {"int8", {Wire::kInteger, Type::Integer(64)}},
      {"oid", {Wire::kInteger, Type::Integer(32, /*is_signed=*/false)}},
      {"float4", {Wire::kFloatText, Type::Floating(4)}},
      {"float8", {Wire::kFloatText, Type::Floating(8)}},
      {"numeric", {Wire::kText, Type::AnyNumber(), true}},
      {"money", {Wire::kText, Type::AnyNumber(), true}},
      {"date", {Wire::kText, Type::Of(TypeId::kDate), true}},
      {"timestamp", {Wire::kText, Type::Temporal(TypeId::kTimestamp, 6), true}},
      {"timestamptz", {Wire::kText, Type::Temporal(TypeId::kTimestamp, 6, /*zoned=*/true), true}},
      {"time", {Wire::kText, Type::Temporal(TypeId::kTime, 6), true}},
      {"interval", {Wire::kText, Type::Of(TypeId::kInterval), true}},
      {"uuid", {Wire::kUuid, Type::Of(TypeId::kUuid)}},
      {"name", {Wire::kText, Type::Of(TypeId::kText)}},
      {"text", {Wire::kText, Type::Of(TypeId::kText)}},
      {"varchar", {Wire::kText, Type::Of(TypeId::kText)}},
      {"bpchar", {Wire::kText, Type::Of(TypeId::kText)}},
      {"json", {Wire::kText, Type::Of(TypeId::kJson)}},
      {"jsonb", {Wire::kText, Type::Of(TypeId::kJson)}},
      {"bytea", {Wire::kBytes, Type::Of(TypeId::kBytes)}},
  };
  const auto found = kTypes.find(name);
  return found == kTypes.end() ? std::nullopt : std::optional(found->second);
}

/// Returns a row for each column: the name of its type or of its items' type, and "array" if it is one.
Rows TypesOf(const Subject& subject, Connection& connection) {
  std::vector<std::string> types;
  types.reserve(subject.columns.size());
  // coalesce() sees through a domain.
  for (const Described& column : subject.columns)
    types.push_back(fmt::format("pg_typeof(coalesce(q.{}, NULL))::oid", SqlDialect::kPostgres.QuoteName(column.name)));
  // The outer join gives a row of NULLs that have the columns' types, and reads nothing.
  return connection.Query(fmt::format(
      "SELECT CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN coalesce(e.typname, t.typname) END, "
      "CASE WHEN e.oid IS NOT NULL THEN 'array' END "
      "FROM (SELECT 1) one LEFT JOIN (SELECT * FROM {} LIMIT 0) q ON false "
      "CROSS JOIN unnest(ARRAY[{}]) WITH ORDINALITY u (type, place) JOIN pg_catalog.pg_type t ON t.oid = u.type "
      "LEFT JOIN pg_catalog.pg_type e ON e.oid = t.typelem AND e.typarray = t.oid AND e.typdelim = ',' "
      "ORDER BY u.place",
      subject.relation, Join(types)));
}

ColumnPlan PlanPostgresColumn(const std::string& name, const std::string& type_name, bool is_array) {
  const std::optional<Scalar> built_in = BuiltIn(type_name);
  const Scalar scalar = built_in.value_or(Scalar{Wire::kText, Type::Of(TypeId::kText)});
  const std::string brackets = is_array ? "[]" : "";
  ColumnPlan plan{.field = {.name = name, .type = scalar.type}, .wire = scalar.wire};
  // concat() gives the text that psql shows, which a cast does not always do.
  if (!built_in) plan.declaration.conversion = "CASE num_nulls({0}) WHEN 0 THEN concat({0})::text" + brackets + " END";
  if (type_name == "money") plan.declaration.conversion += "::numeric" + brackets;
  plan.conversion = plan.declaration.conversion;
  // The cast to text drops the padding of char(n).
  if (is_array && type_name == "bpchar") plan.conversion += "::text[]";
  if (is_array || scalar.wire != Wire::kBytes) plan.conversion += "::text";
  if (is_array) {
    plan.field = Field::DeclaredText(name, Type::Nested(TypeId::kList, {{.name = "element", .type = scalar.type}}));
    plan.wire = Wire::kText;
  } else if (scalar.is_spelled) {
    plan.field = Field::DeclaredText(name, scalar.type);
  }
  return plan;
}

/// Adds what the catalog knows. The driver makes up sizes where a column declares none.
void Declare(const std::string& relation, Connection& connection, std::vector<ColumnPlan>& plans) {
  const Rows rows = connection.Query(fmt::format(
      "SELECT column_name, data_type, is_generated, identity_generation, left(column_default, 8), is_nullable, "
      "character_maximum_length, datetime_precision, greatest(a.atttypmod, t.typtypmod) "
      "FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace "
      "JOIN information_schema.columns ON table_schema = n.nspname AND table_name = c.relname "
      "JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attname = column_name "
      "JOIN pg_catalog.pg_type t ON t.oid = a.atttypid WHERE c.oid = {}::regclass",
      SqlDialect::kPostgres.QuoteText(relation)));
  for (const std::vector<std::string>& row : rows) {
    const auto plan = std::ranges::find_if(plans, [&](const ColumnPlan& each) { return each.field.name == row[0]; });
    if (plan == plans.end()) continue;
    plan->declaration = {.type = row[1],
                         .is_generated = row[2] == "ALWAYS",
                         .is_identity = !row[3].empty() || row[4] == "nextval(",
                         .refuses_updates = row[3] == "ALWAYS",
                         .refuses_null = row[5] == "NO",
                         .is_padded = row[1] == "character",
                         .max_characters = ParseCount(row[6]),
                         .conversion = plan->declaration.conversion};
    if (const std::optional<uint64_t> digits = ParseCount(row[7])) plan->declaration.fraction_digits = *digits;
    const std::optional<uint64_t> modifier = ParseCount(row[8]);
    if (!modifier || !plan->field.inferred) continue;
    Type& type = plan->field.inferred->is_nested() ? plan->field.inferred->children[0].type : *plan->field.inferred;
    // Once 4 is subtracted, the upper 16 bits hold a numeric's precision, and the lowest 11 its signed scale.
    const int bits = static_cast<int>(*modifier) - 4;
    if (type.id == TypeId::kDecimal) type = Type::FixedDecimal(bits >> 16, ((bits & 0x7FF) ^ 0x400) - 0x400);
  }
}

}  // namespace

TablePlan PlanPostgres(const Subject& subject, Connection& connection) {
  TablePlan table;
  const Rows types = TypesOf(subject, connection);
  for (size_t i = 0; i < subject.columns.size(); ++i)
    table.columns.push_back(PlanPostgresColumn(subject.columns[i].name, types.at(i).at(0), !types[i].at(1).empty()));
  if (subject.is_query) return table;
  Declare(subject.relation, connection, table.columns);
  const std::string quoted = SqlDialect::kPostgres.QuoteText(subject.relation);
  if (!connection.Query(fmt::format("SELECT 1 WHERE row_security_active({})", quoted)).empty()) {
    table.notes.push_back(
        {"row_security",
         connection.place() + ": row-level security is on, so only the rows that this user may see were read"});
  }
  return table;
}

}  // namespace tieout::odbc
