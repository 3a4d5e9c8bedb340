#pragma once

#include <string>
#include <vector>

namespace tieout {

/// Returns the column name, in backticks if Spark SQL needs them.
std::string QuotedColumn(const std::string& column);

// These functions quote the values of flags for a shell.
std::string ShellQuoted(const std::string& word);
std::string ListArgument(const std::vector<std::string>& columns);
std::string SettingArgument(const std::string& column, const std::string& text);

}  // namespace tieout
