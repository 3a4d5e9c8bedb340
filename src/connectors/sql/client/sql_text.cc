#include "connectors/sql/client/sql_text.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace tieout {
namespace {

bool IsIdentifierCharacter(char c) { return IsWordCharacter(c) || c == '$' || static_cast<unsigned char>(c) >= 0x80; }

size_t LengthThrough(std::string_view sql, size_t from, std::string_view closer, bool has_escapes = false) {
  for (size_t at = from; at < sql.size(); at += has_escapes && sql[at] == '\\' ? 2 : 1) {
    if (sql.substr(at).starts_with(closer)) return at + closer.size();
  }
  return sql.size();
}

/// Returns the length of the first token of `sql`: a word, a comment, quoted text or a single other character.
size_t TokenLength(std::string_view sql, const SqlDialect& dialect) {
  if (sql.starts_with("--")) return LengthThrough(sql, 2, "\n");
  if (sql.starts_with("/*")) return LengthThrough(sql, 2, "*/");
  if (sql.starts_with("$$")) return LengthThrough(sql, 2, "$$");
  if (sql.starts_with("E'") || sql.starts_with("e'")) return LengthThrough(sql, 2, "'", dialect.has_escape_strings);
  if (sql[0] == '[' && dialect.has_bracket_quotes) return LengthThrough(sql, 1, "]");
  if (sql[0] == '\'' || sql[0] == '"' || sql[0] == '`')
    return LengthThrough(sql, 1, sql.substr(0, 1), dialect.has_backslash_escapes());
  return std::max<size_t>(1, static_cast<size_t>(std::ranges::find_if_not(sql, IsIdentifierCharacter) - sql.begin()));
}

/// Splits `sql` into tokens, and leaves out whitespace, comments and trailing semicolons.
std::vector<std::string_view> Tokens(std::string_view sql, const SqlDialect& dialect) {
  std::vector<std::string_view> tokens;
  while (!sql.empty()) {
    const std::string_view token = sql.substr(0, TokenLength(sql, dialect));
    sql.remove_prefix(token.size());
    if (!IsAsciiSpace(token[0]) && !token.starts_with("--") && !token.starts_with("/*")) tokens.push_back(token);
  }
  while (!tokens.empty() && tokens.back() == ";") tokens.pop_back();
  return tokens;
}

}  // namespace

void RefuseWriting(const std::string& source_name, std::string_view query, const SqlDialect& dialect) {
  const std::string lower = AsciiLower(query);
  const std::vector<std::string_view> tokens = Tokens(lower, dialect);
  for (size_t i = 1; i + 1 < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    const std::string_view before = tokens[i - 1];
    if (token == ";")
      Fail("{}: this is several statements, and tieout only reads one; give a single SELECT", source_name);
    // These words may also name a column or a function, but a nested statement can only follow a parenthesis.
    const bool is_verb = (token == "insert" || token == "update" || token == "delete" || token == "merge") &&
                         (before == "(" || before == ")") && tokens[i + 1] != "(" && tokens[i + 1] != ")" &&
                         tokens[i + 1] != ",";
    if (is_verb || (token == "into" && before != "." && before != "as"))
      Fail("{}: this statement writes, and tieout only reads; give a SELECT", source_name);
  }
}

std::string WithoutTerminator(std::string_view query, const SqlDialect& dialect) {
  const std::vector<std::string_view> tokens = Tokens(query, dialect);
  return tokens.empty() ? "" : std::string(query.begin(), tokens.back().end());
}

std::string ColumnList(const SqlDialect& dialect, const std::vector<Field>& fields, const std::vector<int>& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const int column : columns) names.push_back(dialect.QuoteName(fields[static_cast<size_t>(column)].name));
  return names.empty() ? "1" : Join(names);
}

std::string WhereClause(std::vector<std::string> conditions) {
  std::erase(conditions, "");
  return conditions.empty() ? "" : " WHERE " + Join(conditions, " AND ");
}

std::vector<int> PlacesOfKey(const std::vector<Field>& fields, const std::vector<std::string>& key) {
  std::vector<int> places;
  for (const std::string& name : key) {
    const std::optional<int> place = FindColumn(fields, name);
    if (!place) return {};
    places.push_back(*place);
  }
  return places;
}

std::vector<std::vector<int>> PlacesOfKeys(const std::vector<Field>& fields,
                                           const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::vector<int>> keys;
  std::vector<std::string> columns;
  for (size_t i = 0; i < rows.size(); ++i) {
    columns.push_back(rows[i][1]);
    if (i + 1 < rows.size() && rows[i + 1][0] == rows[i][0]) continue;
    if (std::vector<int> key = PlacesOfKey(fields, columns); !key.empty()) keys.push_back(std::move(key));
    columns.clear();
  }
  return keys;
}

}  // namespace tieout
