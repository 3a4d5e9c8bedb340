#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tieout/table.h"

namespace tieout {

// These functions parse the text that follows a flag. They use `flag` only in errors.

/// Parses `a,b`. A comma within a name is written `\,`.
std::vector<std::string> ParseList(std::string_view text);
/// Parses `COL=TEXT`. An equals sign within the name is written `\=`. `form` shows the user what is expected.
ColumnSetting ParseSetting(std::string_view flag, std::string_view text, std::string_view form);
/// Parses `T` or `COL=T`.
ColumnSetting ParseTolerance(std::string_view flag, std::string_view text);

}  // namespace tieout
