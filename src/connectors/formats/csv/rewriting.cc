#include "connectors/formats/csv/rewriting.h"

#include <algorithm>

#include "base/error.h"
#include "base/take.h"
#include "base/text.h"
#include "base/unicode.h"
#include "connectors/storage/scratch_copy.h"

namespace tieout {
namespace {

/// The copies have ASCII's unit separator between their fields.
constexpr char kShortSeparator = '\x1F';

/// Copies a file line by line. `rewrite(line, output)` gets each line with its line feed, if it has one.
std::shared_ptr<File> RewriteLines(const File& file, Context& context,
                                   const std::function<void(std::string_view, std::string&)>& rewrite) {
  constexpr size_t kChunk = 256 << 10;
  ScratchCopy copy(file, context);
  std::string rest;
  std::string output;
  for (uint64_t offset = ByteOrderMarkSize(file.Read(0, 3).view()); offset < file.size();
       offset += kChunk, output.clear()) {
    const Buffer chunk = file.Read(offset, kChunk);
    if (chunk.view().find(kShortSeparator) != std::string_view::npos)
      Fail("{} holds the control character \\x1F, which cannot be read in this layout; export it as plain CSV",
           file.name());
    size_t end = rest.size();
    rest += chunk.view();
    size_t begin = 0;
    for (; (end = rest.find('\n', end)) != std::string::npos; begin = ++end)
      rewrite(std::string_view(rest).substr(begin, end + 1 - begin), output);
    rest.erase(0, begin);
    if (offset + kChunk >= file.size() && !rest.empty()) rewrite(rest, output);
    copy.Append(output);
  }
  return copy.Finish();
}

/// Rewrites the lines of a report.
class ReportReader {
 public:
  void Add(std::string_view line, std::string& output) {
    while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
    if (dashes_.empty()) return FindHeader(line, output);
    if (line == dashes_ || line.empty() || (after_gap_ && (line == header_ || IsCount(line)))) {
      after_gap_ = line.empty();
      return;
    }
    after_gap_ = false;
    AddRow(line, output);
  }

  bool has_header() const { return !dashes_.empty(); }
  /// SQL*Plus prints NULL as nothing, as it does empty text.
  bool is_from_oracle() const { return is_from_oracle_; }

 private:
  void FindHeader(std::string_view line, std::string& output) {
    const size_t gap = line.find_first_not_of('-');
    separator_ = gap == std::string_view::npos ? ' ' : line[gap];
    const bool is_rule = line.starts_with('-') && !IsWordCharacter(separator_) &&
                         std::ranges::all_of(line, [&](char c) { return c == '-' || c == separator_; });
    if (!is_rule || header_.empty()) {
      header_ = line;
      return;
    }
    dashes_ = line;
    for (size_t at = 0; at < line.find_last_of('-'); ++at) {
      if (line[at] == separator_) gaps_.push_back(at);
    }
    AddRow(header_, output);
  }

  /// Recognizes `(3 rows affected)` and `3 rows selected.`.
  bool IsCount(std::string_view line) {
    const bool is_bracketed = TakePrefix(line, "(");
    if (!TakeNumber(line, 1, 18) || !(TakePrefix(line, " rows") || TakePrefix(line, " row"))) return false;
    is_from_oracle_ |= line == " selected.";
    return line == (is_bracketed ? " affected)" : " selected.");
  }

  /// Cuts a line at the columns of the gaps between the dashes. Returns nothing if it has no separator in each.
  std::optional<std::vector<std::string>> CutAtGaps(std::string_view line) const {
    std::vector<std::string> cells(1);
    for (size_t column = 0; !line.empty();) {
      // SQL*Plus pads with tabs, which stop at every eighth column.
      const bool is_tab = separator_ == ' ' && line[0] == '\t';
      const std::string_view before = line;
      if (!is_tab) TakeCodePoint(line);
      const std::string_view character = is_tab ? " " : before.substr(0, before.size() - line.size());
      if (cells.size() > gaps_.size() || column != gaps_[cells.size() - 1]) {
        cells.back() += character;
      } else if (character[0] == separator_) {
        cells.emplace_back();
      } else {
        return std::nullopt;
      }
      if (++column % 8 == 0 && is_tab) line.remove_prefix(1);
    }
    if (separator_ != ' ' && cells.size() <= gaps_.size()) return std::nullopt;
    cells.resize(gaps_.size() + 1);
    return cells;
  }

  void AddRow(std::string_view line, std::string& output) const {
    std::optional<std::vector<std::string>> cells = CutAtGaps(line);
    if (!cells) cells = Split(line, separator_);
    for (const std::string& cell : *cells) (output += Trim(cell)) += kShortSeparator;
    output.back() = '\n';
  }

  std::string header_;
  std::string dashes_;
  char separator_ = ' ';
  std::vector<size_t> gaps_;
  bool after_gap_ = false;
  bool is_from_oracle_ = false;
};

}  // namespace

std::shared_ptr<File> WithShortSeparator(const File& file, std::string_view separator, CsvConventions& conventions,
                                         Context& context) {
  const CsvSyntax syntax = conventions.syntax;
  conventions.syntax.separator = kShortSeparator;
  bool in_quotes = false;
  bool may_open = true;
  return RewriteLines(file, context, [&](std::string_view line, std::string& output) {
    while (!line.empty()) {
      if (!in_quotes && line[0] == separator[0] && TakePrefix(line, separator)) {
        output += kShortSeparator;
        may_open = true;
        continue;
      }
      const bool is_escape =
          line[0] == syntax.escape && (in_quotes ? syntax.escapes_in_quotes() : syntax.escapes_outside_quotes());
      const bool is_quote = line[0] == syntax.quote && (in_quotes || may_open);
      in_quotes ^= is_quote;
      // A doubled quote closes the field and opens it again.
      may_open = is_quote || line[0] == '\n' || line[0] == '\r';
      const std::string_view taken = line.substr(0, is_escape ? 2 : 1);
      output += taken;
      line.remove_prefix(taken.size());
    }
  });
}

std::shared_ptr<File> TableInReport(const File& file, CsvConventions& conventions, Context& context) {
  ReportReader reader;
  std::shared_ptr<File> copy =
      RewriteLines(file, context, [&](std::string_view line, std::string& output) { reader.Add(line, output); });
  if (!reader.has_header()) {
    Fail(
        "{} has no line of dashes under its header, as {} sqlcmd expects; export it with its header, or name its "
        "separator with {} instead",
        file.name(), "dialect"_option, "delimiter"_option);
  }
  conventions.syntax.separator = kShortSeparator;
  if (reader.is_from_oracle()) conventions = {.syntax = conventions.syntax};
  return copy;
}

}  // namespace tieout
