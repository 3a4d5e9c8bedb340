#include "connectors/sql/adbc/warehouse_types.h"

#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>

#include <string>

#include "base/text.h"

namespace tieout {
namespace {

std::string LowerMetadata(const arrow::Field& column, std::string_view key) {
  return column.metadata() ? AsciiLower(column.metadata()->Get(key).ValueOr("")) : "";
}

/// Snowflake's driver labels a time with the unit of scale / 3 without rescaling it, and has only 64 bits for
/// nanoseconds. It does not tell the scale either, so every time is written out with nine places.
std::optional<TextForm> SnowflakeForm(const arrow::Field& column) {
  const auto spelled = [&](TypeId id, bool zoned, std::string_view pattern) {
    return TextForm{.field = Field::DeclaredText(column.name(), Type::Temporal(id, 9, zoned)), .pattern = pattern};
  };
  if (column.type()->id() == arrow::Type::TIME32 || column.type()->id() == arrow::Type::TIME64)
    return spelled(TypeId::kTime, false, "TO_VARCHAR({0}, 'HH24:MI:SS.FF9')");
  if (column.type()->id() == arrow::Type::TIMESTAMP) {
    // UUUU keeps the sign of a year before 1, which YYYY drops.
    if (static_cast<const arrow::TimestampType&>(*column.type()).timezone().empty())
      return spelled(TypeId::kTimestamp, false, "TO_VARCHAR({0}, 'UUUU-MM-DD HH24:MI:SS.FF9')");
    // A written offset would lose its seconds, which zones had before standard time.
    return spelled(TypeId::kTimestamp, true,
                   "TO_VARCHAR(CONVERT_TIMEZONE('UTC', {0}), 'UUUU-MM-DD HH24:MI:SS.FF9') || 'Z'");
  }
  const std::string type = LowerMetadata(column, "SNOWFLAKE_TYPE");
  if (type != "variant" && type != "object" && type != "map") return std::nullopt;
  return TextForm{.field = {.name = column.name(), .type = Type::Of(TypeId::kJson)}};
}

/// Only an address can ask Databricks' driver for decimals. Given options alone, it sends them as text.
std::optional<TextForm> DatabricksForm(const arrow::Field& column) {
  const bool is_decimal = LowerMetadata(column, "Spark:DataType:SqlName").starts_with("decimal");
  if (!is_decimal || column.type()->id() != arrow::Type::STRING) return std::nullopt;
  return TextForm{.field = Field::DeclaredText(column.name(), Type::AnyNumber())};
}

}  // namespace

std::optional<TextForm> TextFormOf(const arrow::Field& column, const SqlDialect& dialect) {
  if (dialect == SqlDialect::kSnowflake) return SnowflakeForm(column);
  if (dialect == SqlDialect::kDatabricks) return DatabricksForm(column);
  return std::nullopt;
}

}  // namespace tieout
