#include <fmt/format.h>

#include <utility>

#include "connectors/sql/odbc/columns.h"

namespace tieout::odbc {
namespace {

/// Returns SQL for a time's text, which ends with " BC" before the year 1. No setting of the session affects it.
std::string TimeAsText(std::string_view time, std::string_view after_seconds) {
  return fmt::format("REPLACE(TO_CHAR({}, 'YYYY-MM-DD HH24:MI:SS{} BC', 'NLS_DATE_LANGUAGE = AMERICAN'), ' AD')", time,
                     after_seconds);
}

/// The server writes numbers and times as text, because what the driver makes of them depends on its options.
ColumnPlan PlanOracleColumn(const Described& column) {
  ColumnPlan plan = PlanStandardColumn(column);
  const auto spell = [&](Wire wire, Type type, std::string conversion) {
    plan.field = Field::DeclaredText(column.name, std::move(type));
    plan.wire = wire;
    plan.conversion = std::move(conversion);
  };
  const Type type = plan.field.declared_type();
  if (column.type_name.starts_with("binary") && type.id == TypeId::kFloat) {
    plan.field.type = Type::Floating(column.type_name.ends_with("float") ? 4 : 8);
  } else if (type.is_numeric()) {
    // NUMBER and FLOAT are decimal and hold up to 40 digits, although the driver describes them as binary floats.
    spell(Wire::kDecimal, type.id == TypeId::kFloat ? Type::AnyNumber() : type, "TO_CHAR({0}, 'TM9')");
  } else if (column.type_name == "date") {
    // A DATE has a time of day.
    spell(Wire::kServerTime, Type::Temporal(TypeId::kTimestamp, 6), TimeAsText("{0}", ""));
  } else if (IsDateOrTimestamp(type) || column.type_name.starts_with("timestamp")) {
    // The session is in UTC, so this is right for a timestamp with a zone and for one without. The driver's count of
    // digits is not used, because it may be 0 whatever the column holds.
    const bool zoned = column.type_name.find("zone") != std::string::npos;
    spell(Wire::kServerTime, Type::Temporal(TypeId::kTimestamp, column.digits > 6 ? 9 : 6, zoned),
          TimeAsText("SYS_EXTRACT_UTC(CAST({0} AS TIMESTAMP(9) WITH TIME ZONE))", zoned ? ".FF9\"Z\"" : ".FF9"));
    plan.declaration.fraction_digits.reset();
  } else if (column.type_name.starts_with("interval")) {
    plan.field = {.name = column.name, .type = Type::Of(TypeId::kText)};
    plan.wire = Wire::kText;
    plan.conversion = "TO_CHAR({0})";
  }
  return plan;
}

}  // namespace

TablePlan PlanOracle(const Subject& subject, Connection& /*connection*/) {
  TablePlan table;
  for (const Described& column : subject.columns) table.columns.push_back(PlanOracleColumn(column));
  return table;
}

}  // namespace tieout::odbc
