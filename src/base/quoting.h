#pragma once

#include <string>
#include <vector>

namespace tieout {

/// Returns the column name, in backticks if Spark SQL needs them.
std::string QuotedColumn(const std::string& column);

/// Returns a string literal of Spark SQL. Its control characters are escaped, so it can be printed and pasted.
std::string StringLiteral(const std::string& text, char quote = '"');

// These functions quote the values of flags for a shell.
std::string ShellQuoted(const std::string& word);
std::string ListArgument(const std::vector<std::string>& columns);
std::string SettingArgument(const std::string& column, const std::string& text);

}  // namespace tieout
