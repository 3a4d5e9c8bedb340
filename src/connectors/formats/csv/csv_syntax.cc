#include "connectors/formats/csv/csv_syntax.h"

#include <fmt/format.h>

namespace tieout {
namespace {

/// Returns the character that MySQL or PostgreSQL writes as a backslash and `letter`. Any other stands for itself.
char EscapedAs(char letter) {
  using namespace std::string_view_literals;
  const size_t at = "0bfnrtvZ"sv.find(letter);
  return at == std::string_view::npos ? letter : "\0\b\f\n\r\t\v\x1A"sv[at];
}

}  // namespace

size_t CsvSyntax::FindClosingQuote(std::string_view bytes, size_t opening) const {
  const char marks[] = {bytes[opening], escapes_in_quotes() ? *escape : bytes[opening]};
  const auto find = [&](size_t from) {
    return marks[0] == marks[1] ? bytes.find(marks[0], from) : bytes.find_first_of(marks, from, 2);
  };
  size_t at = find(opening + 1);
  while (at != std::string_view::npos && (bytes[at] != quote || bytes.substr(at + 1).starts_with(*quote)))
    at = find(at + 2);
  return at;
}

std::string_view CsvSyntax::Decode(std::string_view field, std::string& scratch) const {
  const bool is_quoted = IsQuoted(field);
  if (is_quoted && FindClosingQuote(field, 0) != field.size() - 1) return field;
  const std::string_view text = is_quoted ? field.substr(1, field.size() - 2) : field;
  const bool has_escapes =
      (is_quoted ? escapes_in_quotes() : escapes_outside_quotes()) && text.find(*escape) != std::string_view::npos;
  if (!has_escapes && (!is_quoted || text.find(*quote) == std::string_view::npos)) return text;
  scratch.clear();
  for (size_t at = 0; at < text.size(); ++at) {
    if (!has_escapes || text[at] != escape || at + 1 == text.size()) {
      scratch += text[at];
      at += static_cast<size_t>(is_quoted && text[at] == quote);
    } else if (const char next = text[++at]; escaping != Escaping::kInQuotes) {
      scratch += escape == '\\' ? EscapedAs(next) : next;
    } else {
      // Spark escapes only a quote and the escape itself.
      if (next != quote && next != escape) scratch += *escape;
      scratch += next;
    }
  }
  return scratch;
}

std::string CsvSyntax::Signature() const {
  const auto code = [](std::optional<char> c) { return c ? static_cast<unsigned char>(*c) : -1; };
  return fmt::format("{} {} {} {} {}", code(separator), code(quote), code(escape), static_cast<int>(escaping),
                     return_ends_line);
}

}  // namespace tieout
