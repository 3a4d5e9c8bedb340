#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "report/phrases.h"
#include "report/suite_reports.h"

namespace tieout {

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

std::string ChangeTally(const SuiteResult& result) {
  if (!result.previous_run) return {};
  std::vector<std::string> counts;
  for (const Change change : {Change::kNew, Change::kWorse, Change::kBetter, Change::kFixed, Change::kSame}) {
    const auto count = static_cast<uint64_t>(std::ranges::count(result.results, change, &CheckResult::change));
    if (count > 0)
      counts.push_back(fmt::format("{} {}", WithCommas(count), change == Change::kSame ? "the same" : NameOf(change)));
  }
  return "since the last run: " + Join(counts);
}

std::string ChangePhrase(const CheckResult& result) {
  if (!result.change) return {};
  const bool has_moved = *result.change == Change::kBetter || *result.change == Change::kWorse;
  const std::string was = has_moved && result.previous ? result.previous->value.value_or("") : "";
  return fmt::format("{}{}", NameOf(*result.change), was.empty() ? "" : " (was " + was + ")");
}

std::string TablesPhrase(const CheckResult& result) {
  std::vector<std::string> tables;
  tables.reserve(result.tables.size());
  for (const CheckedTable& table : result.tables) tables.push_back(table.title + " in " + table.datasource);
  return Join(tables, " → ");
}

std::vector<std::string> WarningsOf(const CheckResult& result) {
  std::vector<std::string> warnings;
  for (const Note& note : result.diff ? result.diff->notes : result.notes) {
    if (IsWarning(note)) warnings.push_back(Spell(MessageOf(note), OptionSpelling::kSuiteKeys));
  }
  return warnings;
}

std::vector<std::string> WarningsOf(const SuiteResult& result) {
  std::vector<std::string> warnings;
  for (const CheckResult& check : result.results) {
    for (const std::string& warning : WarningsOf(check)) warnings.push_back(check.name + ": " + warning);
  }
  return warnings;
}

std::vector<std::string> CoverageGaps(const std::vector<SourceCoverage>& coverage) {
  std::vector<std::string> gaps;
  for (const SourceCoverage& source : coverage) {
    if (!source.problem.empty()) gaps.push_back(fmt::format("{}: {}", source.name, source.problem));
    if (!source.uncovered.empty())
      gaps.push_back(fmt::format("{}: no check covers {}: {}", source.name, Counted(source.uncovered.size(), "table"),
                                 SomeOf(source.uncovered)));
    if (!source.not_compared.empty())
      gaps.push_back(fmt::format("{}: no check compares the rows of {}", source.name, SomeOf(source.not_compared)));
    std::vector<std::string> columns;
    for (const SourceCoverage::Columns& table : source.columns) {
      for (const std::string& column : table.uncovered) columns.push_back(table.table + "." + column);
    }
    if (!columns.empty())
      gaps.push_back(
          fmt::format("{}: no check compares {}: {}", source.name, Counted(columns.size(), "column"), SomeOf(columns)));
  }
  return gaps;
}

std::vector<ControlTotal> ControlTotalsOf(const SuiteResult& result) {
  std::vector<ControlTotal> totals;
  for (const CheckResult& check : result.results) {
    if (check.total) totals.push_back(*check.total);
  }
  return totals;
}

}  // namespace tieout
