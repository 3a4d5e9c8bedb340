#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>

#include "connectors/sql/client/sql_dialect.h"
#include "values/type.h"
#include "values/value.h"

namespace tieout {

// These functions write literals that mean the same under any session settings, stay on one line, and hold nothing
// that a client program would act on. Each returns nothing if the database cannot hold the value.

/// The value must be in the form that values/stored_form.h describes. The dialect must have a `script`.
std::optional<std::string> SqlLiteral(const SqlDialect& dialect, const Type& type, const Value& value);
std::optional<std::string> TextLiteral(const SqlDialect& dialect, std::string_view text);

/// Fills in a pattern of a `ScriptSyntax`.
template <typename... Args>
std::string FillPattern(std::string_view pattern, const Args&... args) {
  return fmt::format(fmt::runtime(pattern), args...);
}

}  // namespace tieout
