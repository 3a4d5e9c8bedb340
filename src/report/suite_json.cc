#include <fmt/format.h>

#include "report/json_values.h"
#include "report/suite_reports.h"

namespace tieout {
namespace {

/// Formats text as a Slack code span. It escapes &, < and >, because Slack reads them as markup and `<!channel>` would
/// notify everyone.
std::string ForSlack(const std::string& text) {
  std::string escaped;
  for (const char c : Clip(MakeVisible(text), 300)) {
    escaped += c == '&' ? "&amp;" : (c == '<' ? "&lt;" : (c == '>' ? "&gt;" : std::string(1, c == '`' ? '\'' : c)));
  }
  return "`" + escaped + "`";
}

Json TextUnlessEmpty(const std::string& text) { return text.empty() ? Json() : Text(text); }

Json TableJson(const CheckedTable& table) {
  return {{"datasource", Text(table.datasource)},
          {"dataset", Text(table.dataset)},
          {"title", Text(table.title)},
          {"version", TextUnlessEmpty(table.version)}};
}

Json AppliedRuleJson(const AppliedRule& rule) {
  return {{"rule", Text(rule.rule)}, {"effect", rule.effect}, {"reason", Text(rule.reason)}};
}

Json SourceJson(const SuiteSource& source) {
  return {{"name", Text(source.name)}, {"type", source.type}, {"location", Text(source.location)}};
}

Json TotalJson(const ControlTotal& total) {
  return {{"result", Text(total.result)},
          {"measure", Text(total.measure)},
          {"value", TextOrNull(total.values[kLeft])},
          {"compare_value", TextOrNull(total.values[kRight])},
          {"status", NameOf(total.agrees ? Outcome::kPass : Outcome::kFail)}};
}

Json CoverageJson(const std::vector<SourceCoverage>& coverage) {
  const auto columns_json = [](const SourceCoverage::Columns& columns) {
    return Json{{"table", Text(columns.table)},
                {"uncovered", Array(columns.uncovered, Text)},
                {"ignored", Array(columns.ignored, Text)}};
  };
  const auto source_json = [&](const SourceCoverage& source) {
    return Json{{"name", Text(source.name)},
                {"problem", TextUnlessEmpty(source.problem)},
                {"tables", source.tables},
                {"compared", source.compared},
                {"uncovered", Array(source.uncovered, Text)},
                {"not_compared", Array(source.not_compared, Text)},
                {"excluded", Array(source.excluded, Text)},
                {"columns", Array(source.columns, columns_json)}};
  };
  return {{"complete", CoverageGaps(coverage).empty()}, {"sources", Array(coverage, source_json)}};
}

}  // namespace

Json NumberOrText(const std::optional<std::string>& text) {
  const std::optional<Decimal> number = text ? Decimal::Parse(*text) : std::nullopt;
  if (!number || !std::isfinite(number->ToDouble())) return TextOrNull(text);
  const std::optional<Int128> whole = number->Scaled(0);
  return whole && *whole == static_cast<int64_t>(*whole) ? Json(static_cast<int64_t>(*whole))
                                                         : Json(number->ToDouble());
}

Json CheckResultJson(const CheckResult& result) {
  return {{"name", Text(result.name)},
          {"check", Text(result.check)},
          {"type", result.type},
          {"status", NameOf(result.outcome)},
          {"actual_value", result.value.is_text ? TextOrNull(result.value.text) : NumberOrText(result.value.text)},
          {"actual_text", TextOrNull(result.value.text)},
          {"expected", Text(result.expected)},
          {"message", Text(result.message)},
          {"figures", RowJson(result.figures)},
          {"example_columns", Array(result.examples.empty() ? PrintedRow() : result.examples[0],
                                    [](const NamedValue& cell) { return Text(cell.name); })},
          {"examples", Array(result.examples, RowJson)},
          {"notes", Array(result.notes, NoteJson)},
          {"seconds", result.seconds},
          {"description", Text(result.description)},
          {"tables", Array(result.tables, TableJson)},
          {"rules", Array(result.rules, AppliedRuleJson)},
          {"warnings", Array(WarningsOf(result), Text)},
          {"change", result.change ? Json(NameOf(*result.change)) : Json()},
          {"previous", result.previous ? Json{{"status", result.previous->status},
                                              {"actual_text", TextOrNull(result.previous->value)}}
                                       : Json()},
          {"diff", result.diff ? DiffJson(*result.diff) : Json()}};
}

Json SuiteJson(const SuiteResult& result) {
  return {{"format", 1},
          {"passed", result.outcome() == Outcome::kPass},
          {"suite", Text(result.suite)},
          {"started_at", result.started_at},
          {"seconds", result.seconds},
          {"verdict", VerdictWord(result)},
          {"version", TIEOUT_VERSION},
          {"suite_sha256", result.suite_sha256},
          {"sources", Array(result.sources, SourceJson)},
          {"previous_run", result.previous_run
                               ? Json{{"id", result.previous_run->id}, {"started_at", result.previous_run->started_at}}
                               : Json()},
          {"warnings", Array(WarningsOf(result), Text)},
          {"remarks", Array(result.remarks, Text)},
          {"coverage", result.coverage ? CoverageJson(*result.coverage) : Json()},
          {"totals", Array(ControlTotalsOf(result), TotalJson)},
          {"results", Array(result.results, CheckResultJson)}};
}

std::string JsonReport(const SuiteResult& result) { return Dump(SuiteJson(result)); }

std::string SlackMessage(const SuiteResult& result) {
  constexpr size_t kMostListed = 10;
  std::string text = fmt::format("*tieout: {}* {} ({})", VerdictWord(result), ForSlack(result.suite), Tally(result));
  size_t failures = 0;
  for (const CheckResult& check : result.results) {
    if (check.outcome != Outcome::kPass && ++failures <= kMostListed)
      text += fmt::format("\n• {} {}: {}{}", NameOf(check.outcome), ForSlack(check.name), ForSlack(check.message),
                          check.change ? fmt::format(" ({})", NameOf(*check.change)) : "");
  }
  if (failures > kMostListed) text += fmt::format("\n…and {} more", failures - kMostListed);
  return Json{{"text", text}}.dump();
}

}  // namespace tieout
