#include <fmt/format.h>

#include <array>

#include "base/message.h"
#include "base/text.h"
#include "base/unicode.h"
#include "report/phrases.h"
#include "report/suite_reports.h"
#include "report/terminal_report.h"

namespace tieout {
namespace {

constexpr size_t kMostExplained = 50;

std::vector<Phrase> CellsOf(const PrintedRow& row) {
  std::vector<Phrase> cells;
  cells.reserve(row.size());
  for (const NamedValue& value : row)
    cells.push_back({{Clip(value.name, 40) + " ", Ink::kDim}, {ShowValue(value, 40)}});
  return cells;
}

std::string Indented(const std::string& text) {
  std::vector<std::string> lines = Split(text, '\n');
  for (std::string& line : lines) line.insert(0, line.empty() ? 0 : 2, ' ');
  return Join(lines, "\n");
}

}  // namespace

Span StatusSpan(std::string_view status) {
  return {std::string(status), status == "pass" ? Ink::kGreen : (status == "fail" ? Ink::kRed : Ink::kYellow)};
}

std::string TerminalReport(const CheckResult& result, TerminalStyle style) {
  Screen screen(style);
  screen.Flow({StatusSpan(NameOf(result.outcome)), {"  "}},
              {{{result.name, Ink::kBold}}, {{result.diff ? "" : TablesPhrase(result), Ink::kDim}}}, 2, 2);
  const std::vector<std::string> lines = Split(result.message, '\n');
  // The lines after the first show an expression with a caret under it.
  for (const std::string& line : lines)
    &line == lines.data() ? screen.Prose({{"  "}}, {line}) : screen.Flow({{"  " + line}}, {}, 0, 0);
  if (!result.figures.empty() && !result.diff) screen.Flow({{"  "}}, CellsOf(result.figures), 2, 2);
  for (const PrintedRow& row : result.examples)
    screen.Flow({{"  "}, {"row", Ink::kDim}, {"  "}}, CellsOf(row), 7, 2, 2);
  for (const Note& note : result.notes) screen.Prose({{"  "}, {"note", Ink::kDim}, {"  "}}, {note.message});
  if (!result.diff) return screen.text();
  style.width -= 2;
  return screen.text() + "\n" + Indented(TerminalReport(*result.diff, style));
}

std::string TerminalReport(const SuiteResult& result, TerminalStyle style) {
  Screen screen(style);
  screen.Flow({{VerdictWord(result), result.outcome() == Outcome::kPass ? Ink::kSuccess : Ink::kAlarm}, {"  "}},
              {{{result.suite}}, {{"(" + Tally(result) + ")"}}, {{ChangeTally(result), Ink::kDim}}}, 2, 2);
  std::vector<std::vector<Span>> rows = {{{"status"}, {"result"}, {"value"}, {"expected"}}};
  if (result.previous_run) rows[0].push_back({"change"});
  std::vector<std::string> remarks = result.remarks;
  std::string explanations;
  size_t failures = 0;
  for (const CheckResult& check : result.results) {
    rows.push_back({StatusSpan(NameOf(check.outcome)),
                    {Clip(check.name, std::max<size_t>(style.width, 70) - 50)},
                    {check.value.text ? ShowValue(check.value, 26) : ""},
                    {check.expected, Ink::kDim}});
    if (result.previous_run)
      rows.back().push_back({Clip(ChangePhrase(check), 28), check.change == Change::kSame ? Ink::kDim : Ink::kBold});
    if (check.outcome != Outcome::kPass) {
      if (++failures <= kMostExplained) explanations += "\n" + TerminalReport(check, style);
      continue;
    }
    // A pass must not hide what was relaxed, guessed or skipped on the way to it.
    for (const Acceptances::Reason& reason :
         check.diff ? TellingReasons(*check.diff) : std::vector<Acceptances::Reason>())
      remarks.push_back(
          fmt::format("{}: {} accepted: {}", check.name, Counted(reason.rows, "row"), Clip(reason.reason, 400)));
    for (const std::string& remark : check.diff ? Remarks(*check.diff) : std::vector<std::string>())
      remarks.push_back(check.name + ": " + remark);
    for (const Note& note : check.notes) {
      if (!IsWarning(note)) remarks.push_back(check.name + ": " + note.message);
    }
  }
  if (!result.results.empty()) {
    screen.Gap();
    screen.Table(rows, result.previous_run ? "llrll" : "llrl");
  }
  Screen end(style);
  if (failures > kMostExplained)
    end.Prose({}, {fmt::format("and {} more; {} NAME explains one, and {} all", failures - kMostExplained,
                               "select"_option, "json"_option)});
  for (const std::string& remark : remarks) end.Prose({{"  "}, {"note", Ink::kDim}, {"  "}}, {remark});
  for (const std::string& gap : result.coverage ? CoverageGaps(*result.coverage) : std::vector<std::string>())
    end.Prose({{"  "}, {"coverage", Ink::kDim}, {"  "}}, {gap});
  for (const std::string& warning : WarningsOf(result))
    end.Prose({{"  "}, {"warning", Ink::kYellow}, {"  "}}, {warning});
  return screen.text() + explanations + (end.text().empty() ? "" : "\n" + end.text());
}

}  // namespace tieout
