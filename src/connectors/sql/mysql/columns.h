#pragma once

#include <cstdint>
#include <string_view>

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
  kInstant,
  kTime,
  kText,
  kBytes,
};

struct ColumnPlan {
  Field field;
  Wire wire = Wire::kText;
  /// Unless empty, the type that the server must cast it to.
  std::string_view cast = {};
  /// In a character set of which Unicode may lack some codes.
  bool is_legacy_text = false;
};

ColumnPlan PlanColumn(const st_mysql_field& column);

}  // namespace tieout::mysql
