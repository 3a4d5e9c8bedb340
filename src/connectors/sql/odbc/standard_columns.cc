#include <utility>

#include "base/text.h"
#include "connectors/sql/odbc/columns.h"

namespace tieout::odbc {
namespace {

constexpr const char* kAsText = "CAST({0} AS VARCHAR(100))";

Type DecimalType(const Described& column) {
  const bool is_plausible = column.size >= 1 && column.size <= 76 && column.digits >= 0 &&
                            static_cast<uint64_t>(column.digits) <= column.size;
  return is_plausible ? Type::FixedDecimal(static_cast<int>(column.size), column.digits) : Type::AnyNumber();
}

/// The cells keep all their digits whatever this says, so a driver that understates them does no harm.
Type TimeType(TypeId id, const Described& column, bool zoned = false) {
  return Type::Temporal(id, column.digits > 6 ? 9 : 6, zoned);
}

ColumnPlan PlanType(const Described& column) {
  const auto stored = [&](Wire wire, Type type) {
    return ColumnPlan{.field = {.name = column.name, .type = std::move(type)}, .wire = wire};
  };
  const auto spelled = [&](Wire wire, Type type, const char* conversion = "{0}") {
    return ColumnPlan{Field::DeclaredText(column.name, std::move(type)), wire, conversion};
  };
  const auto integer = [&](int bits) { return stored(Wire::kInteger, Type::Integer(bits, !column.is_unsigned)); };
  const Type text = Type::Of(TypeId::kText);
  // ODBC's times have no zone, so a driver that describes such a type as one of them may drop it.
  const bool hides_zone = column.type_name.find("with time") != std::string::npos;
  switch (column.type) {
    case kBit:
    case kBoolean: return stored(Wire::kBoolean, Type::Of(TypeId::kBoolean));
    case kTinyint: return integer(8);
    case kSmallint: return integer(16);
    case kInteger: return integer(32);
    case kBigint: return integer(64);
    case kNumeric:
    case kDecimal: return spelled(Wire::kDecimal, DecimalType(column));
    case kDb2Decfloat: return spelled(Wire::kDecimal, Type::AnyNumber());
    case kReal:
    case kFloat:
    case kDouble:
      // Teradata's NUMBER has up to 40 digits, but is described as a double.
      if (Among(Split(column.type_name, '(')[0], {"number", "numeric", "decimal", "decfloat"}))
        return spelled(Wire::kDecimal, Type::AnyNumber(), kAsText);
      return stored(Wire::kDouble, Type::Floating(column.type == kReal ? 4 : 8));
    case kDate: return spelled(Wire::kIsoTime, Type::Of(TypeId::kDate));
    case kTime:
      if (hides_zone) return {.field = {.name = column.name, .type = text}, .conversion = kAsText};
      [[fallthrough]];
    case kSqlServerTime: return spelled(Wire::kIsoTime, TimeType(TypeId::kTime, column));
    case kTimestamp:
      return spelled(Wire::kIsoTime, TimeType(TypeId::kTimestamp, column, hides_zone), hides_zone ? kAsText : "{0}");
    case kTimestampWithZone:
    case kSqlServerTimestampOffset:
      return spelled(Wire::kIsoTime, TimeType(TypeId::kTimestamp, column, /*zoned=*/true));
    case kGuid: return stored(Wire::kUuid, Type::Of(TypeId::kUuid));
    case kChar:
    case kWideChar:
    case kDb2Graphic: return stored(Wire::kPaddedText, text);
    case kVarchar:
    case kLongVarchar:
    case kWideVarchar:
    case kWideLongVarchar:
    case kSqlServerXml:
    case kDb2Vargraphic:
    case kDb2LongVargraphic:
    case kDb2Clob:
    case kDb2Dbclob:
    case kDb2Xml: return stored(Wire::kText, text);
    case kBinary:
    case kVarbinary:
    case kLongVarbinary:
    case kSqlServerUdt:
    case kDb2Blob: return stored(Wire::kBytes, Type::Of(TypeId::kBytes));
    default: break;
  }
  return stored(column.type >= kFirstInterval && column.type <= kLastInterval ? Wire::kText : Wire::kRefused, text);
}

}  // namespace

ColumnPlan PlanStandardColumn(const Described& column) {
  ColumnPlan plan = PlanType(column);
  // The text of a sql_variant drops digits of a float or a time, and some drivers describe it as text.
  if (column.type_name == "sql_variant") plan = {.field = plan.field, .wire = Wire::kRefused};
  plan.declaration = {.type = column.type_name,
                      .is_identity = column.is_identity,
                      .refuses_null = column.refuses_null,
                      .is_padded = plan.wire == Wire::kPaddedText};
  const bool is_bounded = plan.declaration.is_padded || column.type == kVarchar || column.type == kWideVarchar;
  if (is_bounded && column.size > 0) plan.declaration.max_characters = column.size;
  if (plan.wire == Wire::kIsoTime && column.type != kDate) plan.declaration.fraction_digits = column.digits;
  return plan;
}

TablePlan PlanStandard(const Subject& subject, Connection& /*connection*/) {
  TablePlan table;
  for (const Described& column : subject.columns) table.columns.push_back(PlanStandardColumn(column));
  return table;
}

}  // namespace tieout::odbc
