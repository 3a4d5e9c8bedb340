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

std::string VerdictWord(const SuiteResult& result) {
  static constexpr std::array kWords = {"PASSED", "FAILED", "ERROR"};
  return kWords[static_cast<size_t>(result.outcome())];
}

std::string Tally(const SuiteResult& result) {
  std::string tally = WithCommas(result.Count(Outcome::kPass)) + " passed";
  if (const size_t failed = result.Count(Outcome::kFail)) tally += fmt::format(", {} failed", WithCommas(failed));
  if (const size_t errors = result.Count(Outcome::kError)) tally += fmt::format(", {} in error", WithCommas(errors));
  return tally;
}

std::string TerminalReport(const CheckResult& result, TerminalStyle style) {
  Screen screen(style);
  screen.Flow({StatusSpan(NameOf(result.outcome)), {"  "}}, {{{result.name, Ink::kBold}}}, 2, 1);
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
              {{{result.suite}}, {{"(" + Tally(result) + ")"}}}, 2, 2);
  std::vector<std::vector<Span>> rows = {{{"status"}, {"result"}, {"value"}, {"expected"}}};
  std::vector<std::string> remarks;
  std::string explanations;
  size_t failures = 0;
  for (const CheckResult& check : result.results) {
    rows.push_back({StatusSpan(NameOf(check.outcome)),
                    {Clip(check.name, std::max<size_t>(style.width, 70) - 50)},
                    {check.value.text ? ShowValue(check.value, 26) : ""},
                    {check.expected, Ink::kDim}});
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
    for (const Note& note : check.notes) remarks.push_back(check.name + ": " + note.message);
  }
  screen.Gap();
  screen.Table(rows, "llrl");
  Screen end(style);
  if (failures > kMostExplained)
    end.Prose({}, {fmt::format("and {} more; {} NAME explains one, and {} all", failures - kMostExplained,
                               "select"_option, "json"_option)});
  for (const std::string& remark : remarks) end.Prose({{"  "}, {"note", Ink::kDim}, {"  "}}, {remark});
  return screen.text() + explanations + (end.text().empty() ? "" : "\n" + end.text());
}

}  // namespace tieout
