#pragma once

#include <string>
#include <vector>

namespace tieout {

/// Returns the column name, in backticks if Spark SQL needs them.
std::string QuotedColumn(const std::string& column);

/// Returns a string literal of Spark SQL. Its control characters are escaped, so it can be printed and pasted.
std::string StringLiteral(const std::string& text, char quote = '"');

/// Returns text as a YAML value of one line. Nothing in it is taken for a variable of a suite.
std::string YamlScalar(const std::string& text);

// These functions quote the values of flags for a shell.
std::string ShellQuoted(const std::string& word);
std::string ListArgument(const std::vector<std::string>& columns);
std::string SettingArgument(const std::string& column, const std::string& text);

}  // namespace tieout
