#include <algorithm>
#include <span>
#include <vector>

#include "base/text.h"
#include "base/unicode.h"
#include "connectors/sql/client/sql_literal.h"

namespace tieout {
namespace {

bool IsControl(char32_t c) { return c < ' ' || (c >= 0x7F && c <= 0x9F); }

/// Joins the parts in groups, because SQLite and DuckDB limit how deeply an expression may nest.
std::string Concatenation(const LiteralSyntax& syntax, std::vector<std::string> parts) {
  constexpr size_t kGroupSize = 32;
  while (parts.size() > 1) {
    std::vector<std::string> groups;
    for (size_t first = 0; first < parts.size(); first += kGroupSize) {
      const std::span group = std::span(parts).subspan(first, std::min(kGroupSize, parts.size() - first));
      groups.push_back(FillPattern(syntax.concatenation, Join(group, syntax.concatenation_separator)));
    }
    parts = std::move(groups);
  }
  return std::move(parts[0]);
}

std::string EscapeSequence(char32_t c) {
  if (c == '\\' || c == '\n' || c == '\t') return {'\\', c == '\\' ? '\\' : (c == '\n' ? 'n' : 't')};
  return fmt::format("\\u{:04x}", static_cast<uint32_t>(c));
}

}  // namespace

std::optional<std::string> TextLiteral(const SqlDialect& dialect, std::string_view text) {
  const LiteralSyntax& syntax = dialect.script->literals;
  const auto quoted = [&](std::string_view part) {
    return syntax.text_prefix.empty() ? InQuotes(part, '\'') : std::string(syntax.text_prefix) + InQuotes(part, '\'');
  };
  const auto is_plain = [&](char c) {
    return c >= ' ' && c <= '~' && std::ranges::find(syntax.active_characters, c) == syntax.active_characters.end();
  };
  if (std::ranges::all_of(text, is_plain)) return quoted(text);

  std::vector<std::string> parts;
  std::string run;
  bool has_escapes = false;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t c = TakeCodePoint(text);
    const std::string_view bytes = before.substr(0, before.size() - text.size());
    const bool is_stray = c >= kStrayByte;
    if ((is_stray && !syntax.is_dynamic) || (c == 0 && !syntax.holds_zero_character)) return std::nullopt;
    if (!is_stray && !IsControl(c) && (bytes.size() > 1 || is_plain(bytes[0]))) {
      run += bytes;
    } else if (syntax.character.empty()) {
      run += EscapeSequence(c);
      has_escapes = true;
    } else {
      if (!run.empty()) parts.push_back(quoted(std::exchange(run, {})));
      parts.push_back(FillPattern(is_stray ? "CAST(X'{1}' AS TEXT)" : syntax.character, static_cast<uint32_t>(c),
                                  PrintBytes(bytes).substr(2)));
    }
  }
  if (!run.empty()) parts.push_back((has_escapes ? "E" : "") + quoted(run));
  return Concatenation(syntax, std::move(parts));
}

}  // namespace tieout
