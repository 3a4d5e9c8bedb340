#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "values/type.h"

struct st_mysql_field;  // NOLINT(readability-identifier-naming): the library's name.

namespace tieout::mysql {

/// The form in which the library hands over a column's values.
enum class Wire : uint8_t {
  kSigned,
  kUnsigned,
  kFloat,
  kDouble,
  kDecimal,
  kBits,
  kDate,
  kDateTime,
  /// This is a TIMESTAMP, which is read in UTC.
  kInstant,
  kTime,
  kText,
  kBytes,
};

/// Says how one column is selected and decoded.
struct ColumnPlan {
  Field field;
  Wire wire = Wire::kText;
  /// If this is not empty, the server must cast the column to this type.
  std::string_view cast = {};
  /// Whether the column's character set may have codes that Unicode lacks.
  bool is_legacy_text = false;
  /// This SQL gives the column `{0}` in a form that the server compares and writes as tieout reads it.
  std::string_view plain_value = "{0}";
};

ColumnPlan PlanColumn(const st_mysql_field& column);

}  // namespace tieout::mysql
