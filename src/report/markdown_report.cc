#include "report/markdown_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "report/explanation_phrases.h"
#include "report/markdown_parts.h"
#include "report/phrases.h"

namespace tieout {
namespace markdown {

std::string Code(std::string_view text, size_t width) {
  const std::string shown = Clip(MakeVisible(text.substr(0, 8 * width)), width);
  if (Trim(shown).empty()) return {};
  std::string fence = "`";
  while (shown.find(fence) != std::string::npos) fence += '`';
  const std::string_view space = fence.size() > 1 ? " " : "";
  return fmt::format("{0}{1}{2}{1}{0}", fence, space, shown);
}

/// In a table, a bar ends its cell even inside a code span.
std::string TableRow(const std::vector<std::string>& cells) {
  std::string row = "|";
  for (const std::string& cell : cells) row += " " + ReplaceAll(cell, '|', "\\|") + " |";
  return row + "\n";
}

std::string Section(const std::string& heading, const std::vector<std::string>& lines, size_t bytes) {
  if (lines.empty()) return {};
  std::string section = "\n" + heading;
  size_t listed = 0;
  for (; listed < lines.size() && section.size() + lines[listed].size() <= bytes; ++listed) section += lines[listed];
  return listed == lines.size() ? section
                                : section + fmt::format("\n…and {} more.\n", WithCommas(lines.size() - listed));
}

std::string Bullets(const std::vector<std::string>& sentences) {
  std::vector<std::string> lines;
  lines.reserve(sentences.size());
  for (const std::string& sentence : sentences) lines.push_back("- " + Code(sentence) + "\n");
  return Section("", lines);
}

namespace {

std::string Columns(const DiffResult& result) {
  std::vector<std::string> rows;
  for (const ColumnResult* column : ChangedColumns(result)) {
    std::vector<std::string> causes;
    for (const CauseResult& cause : TellingCauses(*column)) {
      std::vector<std::string> hints = HintLines(cause, result.spelling);
      for (std::string& hint : hints) hint = " " + Code(hint);
      causes.push_back(CausePhrase(cause, *column, result.spelling) + Join(hints, " and"));
    }
    for (const auto& change : TellingChanges(*column)) {
      const Both<std::string> shown = ShowChange(change.what, kValueWidth);
      causes.push_back(fmt::format("{} → {} ({})", Code(shown[kLeft]), Code(shown[kRight]),
                                   CellsPhrase(change.cells, change.estimated)));
    }
    rows.push_back(TableRow({Code(column->name), WithCommas(column->changed),
                             Code(Share(column->changed, column->equal + column->changed)), Join(causes, "<br>")}));
  }
  return Section("| column | changed | share | likely cause |\n|---|--:|--:|---|\n", rows);
}

std::string Groups(const Breakdown& breakdown) {
  constexpr size_t kListed = 10;
  std::vector<std::string> rows;
  for (const Breakdown::Group& group : std::span(breakdown.groups).first(std::min(kListed, breakdown.groups.size()))) {
    rows.push_back(TableRow({Code(ShowValue(group.value, kValueWidth)), WithCommas(group.changed),
                             WithCommas(group.removed), WithCommas(group.added), WithCommas(group.equal)}));
  }
  return Section(TableRow({"worst by " + Code(breakdown.column), "changed", "removed", "added", "equal"}) +
                     "|---|--:|--:|--:|--:|\n",
                 rows);
}

std::string Samples(const DiffResult& result) {
  constexpr size_t kCells = 6;
  std::vector<std::string> rows;
  for (const Sample& sample : result.samples) {
    std::vector<std::string> cells;
    for (const Both<NamedValue>& change : ChangesOf(sample)) {
      const Both<std::string> shown = ShowChange(change, kValueWidth);
      cells.push_back(
          fmt::format("{}: {} → {}", Code(change[kLeft].name, kValueWidth), Code(shown[kLeft]), Code(shown[kRight])));
    }
    for (const NamedValue& value : ContextOf(sample))
      cells.push_back(Code(Clip(value.name, kValueWidth) + "=" + ShowValue(value, kValueWidth)));
    if (cells.size() > kCells) cells.resize(kCells), cells.emplace_back("…");
    rows.push_back(TableRow({std::string(NameOf(sample.status)), Code(ShowKey(sample)),
                             Join(cells, sample.status == Status::kChanged ? "<br>" : " ")}));
  }
  if (rows.empty()) return {};
  return fmt::format("\n<details><summary>{} of {}</summary>\n{}\n</details>\n", WithCommas(rows.size()),
                     Counted(result.rows.flagged, "flagged row"),
                     Section("| status | key | values |\n|---|---|---|\n", rows));
}

std::string AcceptedRows(const DiffResult& result) {
  std::vector<std::string> rows;
  for (const Acceptances::Reason& reason : TellingReasons(result))
    rows.push_back(TableRow({WithCommas(reason.rows), Code(reason.reason, 200)}));
  return Section(fmt::format("**{}**\n\n| rows | reason |\n|--:|---|\n", AcceptedPhrase(result)), rows);
}

/// Indents the lines as a code block, which no text can end.
std::string CodeBlock(std::vector<std::string> lines) {
  for (std::string& line : lines) line = "    " + MakeVisible(line) + "\n";
  return Section("", lines);
}

std::string Rules(const DiffResult& result) {
  const Explanation& explanation = *result.explanation;
  if (explanation.rules.empty()) return {};
  std::vector<std::string> rows;
  for (const Rule* rule : RulesByStep(explanation)) {
    rows.push_back(TableRow({Code(rule->column), CellsPhrase(rule->cells, rule->estimated),
                             rule->rows_left ? WithCommas(*rule->rows_left) : "", Code(RulePhrase(*rule))}));
  }
  return fmt::format("\n**{}: {}**\n", Counted(rows.size(), "rule"), FunnelPhrase(result)) +
         Section("| column | cells | rows left | rule |\n|---|--:|--:|---|\n", rows) +
         CodeBlock(LinesToPaste(explanation)) +
         fmt::format("\n**Under these rules: {}**\n", CountsPhrase(explanation.remainder.rows));
}

}  // namespace

std::string Causes(const DiffResult& result) {
  if (!result.explanation) return Columns(result);
  const Explanation& explanation = *result.explanation;
  std::vector<std::string> places;
  places.reserve(explanation.near_misses.size() + explanation.slices.size() + explanation.likely_pairs.size());
  for (const NearMiss& miss : explanation.near_misses) places.push_back(NearMissPhrase(miss, explanation));
  if (explanation.natural_key) places.push_back(NaturalKeyPhrase(result));
  for (const Slice& slice : explanation.slices) places.push_back(SlicePhrase(slice, explanation.remainder));
  for (const Sample& pair : explanation.likely_pairs) {
    std::vector<std::string> changes;
    for (const Both<NamedValue>& change : ChangesOf(pair)) {
      const Both<std::string> shown = ShowChange(change, kValueWidth);
      changes.push_back(fmt::format("{} {} → {}", change[kLeft].name, shown[kLeft], shown[kRight]));
    }
    places.push_back("a removed and an added row differ only in " + Join(changes));
  }
  if (std::string rewritten = RewrittenPhrase(explanation);
      !rewritten.empty() && !explanation.remainder.samples.empty())
    places.push_back(std::move(rewritten));
  return Rules(result) + Columns(explanation.remainder) + Bullets(places);
}

namespace {

std::string Report(const DiffResult& result) {
  const RowCounts& rows = result.rows;
  std::string report = fmt::format("### {} {}: {} → {}\n\n{}\n\n", result.equal ? "✅" : "❌", VerdictWord(result),
                                   Code(result.sides[kLeft].name, 200), Code(result.sides[kRight].name, 200),
                                   Code(MatchingPhrase(result), 200));
  report += "| equal | changed | removed | added | ignored |\n|--:|--:|--:|--:|--:|\n";
  report += TableRow({WithCommas(rows.equal), WithCommas(rows.changed), WithCommas(rows.removed),
                      WithCommas(rows.added), WithCommas(rows.ignored)});
  report += Bullets(SchemaFindings(result)) + Causes(result);
  if (result.breakdown) report += Groups(*result.breakdown);
  return report + Samples(result.explanation ? result.explanation->remainder : result) + AcceptedRows(result) +
         Bullets(Remarks(result));
}

}  // namespace
}  // namespace markdown

std::string MarkdownReport(const DiffResult& result) { return markdown::Report(result); }

}  // namespace tieout
