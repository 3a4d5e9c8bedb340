#include "connectors/formats/csv/csv_dialect.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "connectors/formats/csv/csv_file.h"
#include "connectors/formats/csv/record_scanner.h"
#include "connectors/formats/text/header_rules.h"

namespace tieout {
namespace {

constexpr size_t kSampleBytes = 64 << 10;
/// The header is looked for among this many rows.
constexpr size_t kSampleRows = 60;

/// Describes how the file's first rows look when they are split at one candidate separator.
struct SeparatorTrial {
  char separator;
  size_t title_rows = 0;
  /// The offset counts from the start of the sample.
  size_t header_offset = 0;
  size_t width = 1;
  /// This is the share of rows that have as many fields as the header. It is 0 if the header has only one field.
  double fit = 0;

  SeparatorTrial(const Buffer& sample, bool ends_file, const CsvSyntax& syntax, bool may_have_title)
      : separator(syntax.separator) {
    const RecordIndex index = RecordScanner("").Scan(
        {.bytes = sample.view(), .limit = sample.size(), .ends_file = ends_file, .syntax = syntax});
    if (index.records.empty()) {
      // The header is longer than the sample, so the separator is judged by how often it occurs.
      fit = static_cast<double>(std::ranges::count(sample.view(), separator)) / kSampleBytes;
      return;
    }
    std::vector<RowText> rows;
    for (size_t i = 0; may_have_title && i < std::min(kSampleRows, index.records.size()); ++i)
      rows.push_back(FieldsOf(index, index.records[i], sample.data(), syntax));
    const std::span table = std::span(index.records).subspan(title_rows = FindHeaderRow(rows));
    header_offset = table[0].begin;
    width = table[0].separators + 1;
    if (width == 1) return;
    const auto filled = std::ranges::count_if(table, [](const auto& record) { return record.end > record.begin; });
    fit = static_cast<double>(std::ranges::count(table, table[0].separators, &RecordIndex::Record::separators)) /
          static_cast<double>(filled);
  }
};

uint64_t SkipLines(const File& file, uint64_t offset, uint64_t lines) {
  char previous = 0;
  for (uint64_t left = lines; offset < file.size();) {
    const Buffer chunk = file.Read(offset, kSampleBytes);
    for (const char c : chunk.view()) {
      const bool ends_crlf = c == '\n' && previous == '\r';
      if (left == 0 && !ends_crlf) return offset;
      left -= static_cast<uint64_t>(c == '\r' || (c == '\n' && !ends_crlf));
      previous = c;
      ++offset;
    }
  }
  return offset;
}

/// Returns the separator that a first line such as `sep=;` declares, as Excel understands it.
std::optional<char> DeclaredSeparator(std::string_view head) {
  std::string_view line = head.substr(0, head.find_first_of("\r\n"));
  const size_t quotes = line.starts_with('"') ? 1 : 0;
  if (line.size() < 5 + 2 * quotes || !EqualsIgnoringAsciiCase(line.substr(quotes, 4), "sep=")) return std::nullopt;
  const char separator = line[quotes + 4];
  // A spreadsheet that saved the file again may have padded the line with separators.
  const bool is_alone = line.substr(5 + 2 * quotes).find_first_not_of(separator) == std::string_view::npos;
  return is_alone && separator != '"' ? std::optional(separator) : std::nullopt;
}

/// Refuses a table that a program drew for the screen, since its rules and padding would be read as data.
void RefuseDrawnTable(const File& file, std::string_view sample) {
  const std::vector<std::string> lines = Split(sample.substr(0, 4096), '\n');
  const auto is_rule = [&](size_t number, std::string_view joint) {
    const std::string_view line = number < lines.size() ? Trim(lines[number]) : "";
    return line.find(joint) != std::string_view::npos && line.find_first_not_of("-+|: ") == std::string_view::npos;
  };
  if (sample.starts_with("\u250C\u2500") || is_rule(0, "+-") || is_rule(1, "-+-")) {
    Fail(
        "{} is a table drawn for the screen, in which cells may be padded or cut; export it instead, as with psql's "
        "\\copy, MySQL's INTO OUTFILE, DuckDB's COPY or Spark's write.csv, or name its separator with {} to read it as "
        "it is",
        file.name(), "delimiter"_option);
  }
}

}  // namespace

std::string DescribeSeparator(char separator) {
  if (separator == '\t') return "tabs";
  return separator >= 0 && separator < ' ' ? fmt::format("'\\x{:02x}'", separator) : fmt::format("'{}'", separator);
}

CsvDialect CsvDialect::Detect(const File& file, const ReadOptions& options, CsvConventions conventions,
                              bool is_separator_known) {
  const char usual_separator = conventions.syntax.separator;
  uint64_t begin = ByteOrderMarkSize(file.Read(0, 3).view());
  const std::optional<char> declared = DeclaredSeparator(file.Read(begin, 1024).view());
  if (declared) begin = SkipLines(file, begin, 1);
  const uint64_t top = begin;
  begin = SkipLines(file, begin, options.skip_rows.value_or(0));
  const size_t blanks = file.Read(begin, kSampleBytes).view().find_first_not_of("\r\n");
  if (blanks == std::string_view::npos && begin > top)
    Fail("{} has nothing after the {} that {} skips; lower it", file.name(),
         Counted(options.skip_rows.value_or(0), "line"), "skip-rows"_option);
  if (blanks == std::string_view::npos)
    Fail("{} is empty but for line breaks: a table needs at least a header; check what wrote it", file.name());
  begin += blanks;

  const Buffer sample = file.Read(begin, kSampleBytes);
  if (!is_separator_known) RefuseDrawnTable(file, sample.view());
  const std::optional<char> given = is_separator_known ? usual_separator : declared;
  const auto read_with = [&](char separator) {
    CsvSyntax syntax = conventions.syntax;
    syntax.separator = separator;
    return SeparatorTrial(sample, begin + sample.size() >= file.size(), syntax,
                          !options.skip_rows && !options.no_header && options.dialect.empty());
  };
  SeparatorTrial best = read_with(given.value_or(usual_separator));
  for (const char candidate : {',', '\t', ';', '|', '\x01'}) {
    if (given || (best.fit == 1 && best.title_rows == 0 && !options.no_header)) break;
    const SeparatorTrial other = read_with(candidate);
    // Without a header, commas in the cells can fit as well as the separators between them.
    const auto rank = [&](const SeparatorTrial& trial) {
      return std::tuple(trial.fit, SIZE_MAX - trial.title_rows, options.no_header && trial.separator != ',',
                        options.no_header ? trial.width : 0);
    };
    if (other.fit > 0 && rank(other) > rank(best)) best = other;
  }

  conventions.syntax.separator = best.separator;
  CsvDialect dialect{.conventions = std::move(conventions), .offset = begin + best.header_offset, .notes = {}};
  if (!is_separator_known && (declared || best.separator != usual_separator)) {
    dialect.notes.push_back(MakeNote(
        "separator_detected",
        Message::Format("{}: fields are separated by {}{} ({})", file.name(), DescribeSeparator(best.separator),
                        declared ? ", as its first line says" : "", "delimiter"_option)));
  }
  if (best.title_rows > 0 || options.skip_rows > 0U)
    dialect.notes.push_back(TitleRowsNote(file.name(), CountLineBreaks(file, top, dialect.offset)));
  return dialect;
}

}  // namespace tieout
