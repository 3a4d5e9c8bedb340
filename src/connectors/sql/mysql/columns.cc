#include "connectors/sql/mysql/columns.h"

#include <mysql.h>

#include <algorithm>
#include <bit>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"

namespace tieout::mysql {
namespace {

constexpr unsigned kBinaryCharacterSet = 63;

/// Returns a column's extended metadata, by which MariaDB marks the JSON and UUID columns that it sends as text.
std::string_view AttributeOf(const MYSQL_FIELD& column, mariadb_field_attr_t attribute) {
  MARIADB_CONST_STRING value{};
  mariadb_field_attr(&value, &column, attribute);
  return {value.str, value.length};
}

/// Returns whether a collation's character set may have codes that Unicode lacks. Collations that the library does not
/// know are newer Unicode ones, and MySQL's latin1 maps every byte.
bool IsLegacy(unsigned collation) {
  const MARIADB_CHARSET_INFO* const known = mariadb_get_charset_by_nr(collation);
  if (known == nullptr) return false;
  const std::string_view name = known->csname;
  return !name.starts_with("utf") && name != "ucs2" && name != "latin1" && name != "ascii";
}

/// Derives the precision from the column's display length, which also counts a sign and a decimal point.
Type DecimalType(const MYSQL_FIELD& column) {
  const auto scale = static_cast<int>(column.decimals);
  const int precision = static_cast<int>(column.length) - static_cast<int>(scale > 0) -
                        static_cast<int>((column.flags & UNSIGNED_FLAG) == 0);
  return precision >= std::max(scale, 1) && precision <= 65 ? Type::FixedDecimal(precision, scale) : Type::AnyNumber();
}

ColumnPlan PlanByType(const MYSQL_FIELD& column) {
  const std::string name(column.name, column.name_length);
  const auto stored = [&](Wire wire, Type type, std::string_view cast = {}) {
    return ColumnPlan{{.name = name, .type = std::move(type)}, wire, cast};
  };
  const auto spelled = [&](Wire wire, Type type) {
    return ColumnPlan{Field::DeclaredText(name, std::move(type)), wire};
  };
  const auto integer = [&](int bits) {
    const bool is_signed = (column.flags & UNSIGNED_FLAG) == 0;
    return stored(is_signed ? Wire::kSigned : Wire::kUnsigned, Type::Integer(bits, is_signed));
  };
  switch (column.type) {
    case MYSQL_TYPE_NULL: return stored(Wire::kBytes, Type::Of(TypeId::kNull));
    case MYSQL_TYPE_TINY: return integer(8);
    case MYSQL_TYPE_YEAR:
    case MYSQL_TYPE_SHORT: return integer(16);
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG: return integer(32);
    case MYSQL_TYPE_LONGLONG: return integer(64);
    case MYSQL_TYPE_FLOAT: return stored(Wire::kFloat, Type::Floating(4));
    case MYSQL_TYPE_DOUBLE: return stored(Wire::kDouble, Type::Floating(8));
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL: return spelled(Wire::kDecimal, DecimalType(column));
    case MYSQL_TYPE_BIT:
      // A computed BIT value arrives as bits or as decimal digits, and the metadata does not say which.
      if (column.org_table_length == 0)
        return stored(Wire::kUnsigned, Type::Integer(64, /*is_signed=*/false), "UNSIGNED");
      return stored(Wire::kBits, Type::Integer(static_cast<int>(std::bit_ceil(std::clamp(column.length, 8UL, 64UL))),
                                               /*is_signed=*/false));
    case MYSQL_TYPE_DATE: return spelled(Wire::kDate, Type::Of(TypeId::kDate));
    case MYSQL_TYPE_DATETIME: return spelled(Wire::kDateTime, Type::Temporal(TypeId::kTimestamp, 6));
    case MYSQL_TYPE_TIMESTAMP: return spelled(Wire::kInstant, Type::Temporal(TypeId::kTimestamp, 6, /*zoned=*/true));
    case MYSQL_TYPE_TIME:
      // TIME is both a time of day and a duration. As untyped text, it is read as the other table's column is.
      return {{.name = name, .type = Type::Of(TypeId::kText), .inferred = Type::Temporal(TypeId::kTime, 6)},
              Wire::kTime};
    case MYSQL_TYPE_JSON: return stored(Wire::kText, Type::Of(TypeId::kJson));
    case MYSQL_TYPE_GEOMETRY: return stored(Wire::kBytes, Type::Of(TypeId::kBytes));
    case MYSQL_TYPE_VARCHAR:
    case MYSQL_TYPE_ENUM:
    case MYSQL_TYPE_SET:
    case MYSQL_TYPE_TINY_BLOB:
    case MYSQL_TYPE_MEDIUM_BLOB:
    case MYSQL_TYPE_LONG_BLOB:
    case MYSQL_TYPE_BLOB:
    case MYSQL_TYPE_VAR_STRING:
    case MYSQL_TYPE_STRING: break;
    // The library cannot even skip a value of a type that it does not know, such as VECTOR, so the server casts it.
    default: return stored(Wire::kBytes, Type::Of(TypeId::kBytes), "BINARY");
  }
  if (AttributeOf(column, MARIADB_FIELD_ATTR_FORMAT_NAME) == "json")
    return stored(Wire::kText, Type::Of(TypeId::kJson));
  if (AttributeOf(column, MARIADB_FIELD_ATTR_DATA_TYPE_NAME) == "uuid")
    return spelled(Wire::kText, Type::Of(TypeId::kUuid));
  if (column.charsetnr == kBinaryCharacterSet) return stored(Wire::kBytes, Type::Of(TypeId::kBytes));
  ColumnPlan text = stored(Wire::kText, Type::Of(TypeId::kText));
  text.is_legacy_text = IsLegacy(column.charsetnr);
  return text;
}

}  // namespace

ColumnPlan PlanColumn(const MYSQL_FIELD& column) {
  ColumnPlan plan = PlanByType(column);
  // Adding zero drops the padding of ZEROFILL, makes a number of bits, and keeps the year 24 from meaning 2024.
  const bool is_padded = plan.field.declared_type().is_numeric() && (column.flags & ZEROFILL_FLAG) != 0;
  if (is_padded || column.type == MYSQL_TYPE_BIT || column.type == MYSQL_TYPE_YEAR) plan.plain_value = "({0} + 0)";
  if (plan.cast == "BINARY" || column.type == MYSQL_TYPE_GEOMETRY) plan.plain_value = "CAST({0} AS BINARY)";
  return plan;
}

}  // namespace tieout::mysql
