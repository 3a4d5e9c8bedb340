#include "connectors/sql/client/database.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace tieout {
namespace {

std::string_view SkipComments(std::string_view sql) {
  while (true) {
    sql = Trim(sql);
    const std::string_view closer = sql.starts_with("--") ? "\n" : "*/";
    const size_t end = sql.find(closer, 2);
    if ((!sql.starts_with("--") && !sql.starts_with("/*")) || end == std::string_view::npos) return sql;
    sql.remove_prefix(end + closer.size());
  }
}

}  // namespace

std::string Database::Relation(const std::string& table) const {
  if (IsQuery(table)) {
    const std::string query = table.substr(0, table.find_last_not_of("; \t\r\n") + 1);
    // The line break is needed in case the query ends in a line comment. Oracle allows no AS before the alias.
    return fmt::format("({}\n) tieout_query", query);
  }
  std::vector<std::string> parts = SplitTableName(table);
  for (std::string& part : parts) part = dialect().QuoteName(part);
  return Join(parts, ".");
}

bool IsQuery(std::string_view table) {
  const std::string sql = AsciiLower(SkipComments(table));
  return sql.starts_with('(') ||
         std::ranges::any_of(std::initializer_list<std::string_view>{"select", "with", "values", "table"},
                             [&](std::string_view word) {
                               const char next = sql.size() > word.size() ? sql[word.size()] : '\0';
                               return sql.starts_with(word) && (IsAsciiSpace(next) || next == '(' || next == '*');
                             });
}

std::vector<std::string> SplitTableName(std::string_view table) {
  std::vector<std::string> parts(1);
  char quote = 0;
  for (size_t at = 0; at < table.size(); ++at) {
    const char c = table[at];
    if (quote == 0 && c == '.') {
      parts.emplace_back();
    } else if (quote == 0 && (c == '"' || c == '`') && parts.back().empty()) {
      quote = c;
    } else if (c == quote && (at + 1 == table.size() || table[at + 1] != quote)) {
      quote = 0;
    } else {
      parts.back() += c;
      at += static_cast<size_t>(c == quote);
    }
  }
  if (quote != 0 || std::ranges::any_of(parts, &std::string::empty)) {
    Fail("\"{}\" is no table name; write TABLE or SCHEMA.TABLE, with double quotes around a part that holds a dot",
         table);
  }
  return parts;
}

std::string TableNameOf(const std::string& part) {
  return IsQuery(part) || part.find_first_of(".\"`") != std::string::npos ? InQuotes(part, '"') : part;
}

void FailNoTable(const std::string& name, const std::string& table, const std::vector<std::string>& tables) {
  Fail("{}: no table or view \"{}\"; {}", name, table,
       tables.empty() ? "this database shows none, so check its name and your rights" : Suggest(table, tables));
}

}  // namespace tieout
