#pragma once

#include <string>
#include <string_view>

#include "values/column.h"
#include "values/type.h"

namespace tieout {

/// An expression that gives `column`, whose type DuckDB describes as `type`, in a form that reaches Arrow whole.
std::string LosslessExpression(const std::string& column, std::string_view type);

/// With `arrow_lossless_conversion`, DuckDB 1.5 announces the booleans in a nested value as bytes, and sends bits.
/// This is `type` with TINYINT for those.
std::string WithBytesForNestedBooleans(std::string_view type);
bool HasNestedBoolean(const Type& type);

/// Dates or timestamps of that type as text, with `infinity` and `-infinity` for the values that stand for those.
Column SpellTimes(const Column& times, const Type& type);

}  // namespace tieout
