#include "base/quoting.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"

namespace tieout {

std::string ShellQuoted(const std::string& word) {
  const auto is_safe = [](char c) {
    return IsWordCharacter(c) || std::string_view("-+=.,:%/@").find(c) != std::string_view::npos;
  };
  return !word.empty() && std::ranges::all_of(word, is_safe) ? word : "'" + ReplaceAll(word, '\'', "'\\''") + "'";
}

std::string QuotedColumn(const std::string& column) {
  static const std::vector<std::string> kKeywords =
      Split("and or not case when then else end select null true false interval current_date current_timestamp", ' ');
  const bool is_plain = !column.empty() && !IsDigit(column[0]) && std::ranges::all_of(column, IsWordCharacter) &&
                        std::ranges::count(kKeywords, AsciiLower(column)) == 0;
  return is_plain ? column : InQuotes(column, '`');
}

std::string StringLiteral(const std::string& text, char quote) {
  std::string literal(1, quote);
  for (const char32_t c : CodePoints(text)) {
    std::string character;
    AppendCodePoint(character, c);
    if (c == '\\' || character[0] == quote) {
      literal += "\\" + character;
    } else if (c < kStrayByte && MakeVisible(character) != character) {
      literal += c > 0xFFFF ? fmt::format("\\U{:08X}", uint32_t{c}) : fmt::format("\\u{:04X}", uint32_t{c});
    } else {
      literal += character;
    }
  }
  return literal + quote;
}

std::string YamlScalar(const std::string& text) {
  const auto is_plain = [](char c) { return IsWordCharacter(c) || c == '.' || c == '/' || c == '-' || c == '%'; };
  const bool is_word = !text.empty() && IsWordCharacter(text[0]) && std::ranges::all_of(text, is_plain);
  if (is_word && !Among(AsciiLower(text), {"null", "true", "false", "yes", "no", "on", "off"})) return text;
  if (MakeVisible(text) == text && text.find("{{") == std::string::npos) return InQuotes(text, '\'');
  return ReplaceAll(StringLiteral(text), '{', "\\x7b");
}

std::string ListArgument(const std::vector<std::string>& columns) {
  std::vector<std::string> escaped(columns.size());
  std::ranges::transform(columns, escaped.begin(),
                         [](const std::string& name) { return ReplaceAll(name, ',', "\\,"); });
  return ShellQuoted(Join(escaped, ","));
}

std::string SettingArgument(const std::string& column, const std::string& text) {
  return ShellQuoted(ReplaceAll(column, '=', "\\=") + "=" + text);
}

}  // namespace tieout
