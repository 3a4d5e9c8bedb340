#pragma once

#include <arrow/type_fwd.h>

#include <optional>
#include <string_view>

#include "connectors/sql/client/sql_dialect.h"
#include "values/type.h"

namespace tieout {

/// Describes a column that arrives as text, although it has another type.
struct TextForm {
  /// What the text is read as.
  Field field;
  /// The SQL that writes the text, in which `{0}` stands for the column. It is empty if the driver gives text anyway.
  std::string_view pattern = {};
};

/// Returns nothing for a column that the driver gives exactly and under its own type.
std::optional<TextForm> TextFormOf(const arrow::Field& column, const SqlDialect& dialect);

}  // namespace tieout
