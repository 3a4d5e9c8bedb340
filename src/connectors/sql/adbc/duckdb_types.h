#pragma once

#include <string>
#include <string_view>

#include "values/column.h"
#include "values/type.h"

namespace tieout {

/// Returns SQL that selects `column` in a form that reaches Arrow without loss. `type` is DuckDB's name for its type.
std::string LosslessExpression(const std::string& column, std::string_view type);

/// Returns SQL for `column` that DuckDB compares and writes as tieout does the values of type `read`, or "" if there is
/// none.
std::string PlainValue(const std::string& column, std::string_view type, const Type& read);

/// Returns `type` with TINYINT in place of each nested BOOLEAN. With `arrow_lossless_conversion`, DuckDB 1.5 announces
/// the booleans in a nested value as bytes, but sends them as bits.
std::string WithBytesForNestedBooleans(std::string_view type);
bool HasNestedBoolean(const Type& type);

/// Converts a column of dates or timestamps to text. DuckDB's infinite values become `infinity` and `-infinity`.
Column SpellTimes(const Column& times, const Type& type);

}  // namespace tieout
