#include "connectors/formats/csv/dialects.h"

#include "base/error.h"
#include "base/text.h"

namespace tieout {
namespace {

CsvConventions DialectNamed(const std::string& name) {
  using enum CsvSyntax::Escaping;
  using enum CsvConventions::EmptyText;
  constexpr std::nullopt_t kNoQuote = std::nullopt;
  // These are each program's defaults. MySQL writes a carriage return as it is. Snowflake writes NULL as \\N when the
  // escape is on, and as \N when it is not.
  static const std::vector<std::pair<std::string, CsvConventions>> kDialects = {
      {"mysql", {{'\t', kNoQuote, '\\', kEverywhere, false}, {"\\N"}, kAll}},
      {"postgres-text", {{'\t', kNoQuote, '\\'}, {"\\N"}, kAll}},
      {"hive", {{'\x01', kNoQuote}, {"\\N"}, kAll}},
      {"spark", {{',', '"', '\\', kInQuotes}, {}, kQuoted}},
      {"snowflake", {{',', kNoQuote, '\\', kOutsideQuotes}, {"\\N", "\\\\N"}, kAll}},
      {"redshift", {{'|', kNoQuote}, {}, kNone}},
      {"bcp", {{'\t', kNoQuote}, {}, kZeroByte}},
      {"sqlcmd", {{' ', kNoQuote}, {"NULL"}, kAll, true}},
  };
  std::vector<std::string> names;
  names.reserve(kDialects.size());
  for (const auto& dialect : kDialects) names.push_back(dialect.first);
  return kDialects[Choose("dialect"_option, name, names)].second;
}

std::optional<char> CharacterOrNone(const std::string& text) {
  return text == "none" ? std::nullopt : std::optional(text[0]);
}

}  // namespace

CsvConventions CsvConventions::Of(const ReadOptions& options, char usual_separator) {
  CsvConventions conventions = options.dialect.empty() ? CsvConventions{.syntax = {.separator = usual_separator}}
                                                       : DialectNamed(options.dialect);
  CsvSyntax& syntax = conventions.syntax;
  syntax.separator = options.delimiter.value_or(syntax.separator);
  if (!options.quote.empty()) syntax.quote = CharacterOrNone(options.quote);
  if (!options.escape.empty()) syntax.escape = CharacterOrNone(options.escape);
  // A quote that escapes itself is a doubled quote, which is always understood.
  if (syntax.escape == syntax.quote) syntax.escape.reset();
  if (syntax.quote == syntax.separator || syntax.escape == syntax.separator)
    Fail("the separator cannot also be the quote or the escape; change {}, {} or {}", "delimiter"_option,
         "quote"_option, "escape"_option);
  if (!options.null_tokens.empty()) conventions.null_words = options.null_tokens;
  if (options.quoted_empty_is_text && conventions.empty_text == EmptyText::kNone)
    conventions.empty_text = EmptyText::kQuoted;
  return conventions;
}

std::string CsvConventions::Signature() const {
  std::string signature = fmt::format("{} {}", syntax.Signature(), static_cast<int>(empty_text));
  for (const std::string& word : null_words) signature += fmt::format(" {}:{}", word.size(), word);
  return signature;
}

}  // namespace tieout
