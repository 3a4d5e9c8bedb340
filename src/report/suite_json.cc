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
          {"diff", result.diff ? DiffJson(*result.diff) : Json()}};
}

Json SuiteJson(const SuiteResult& result) {
  return {{"format", 1},
          {"passed", result.outcome() == Outcome::kPass},
          {"suite", Text(result.suite)},
          {"started_at", result.started_at},
          {"seconds", result.seconds},
          {"results", Array(result.results, CheckResultJson)}};
}

std::string JsonReport(const SuiteResult& result) { return Dump(SuiteJson(result)); }

std::string SlackMessage(const SuiteResult& result) {
  constexpr size_t kMostListed = 10;
  std::string text = fmt::format("*tieout: {}* {} ({})", VerdictWord(result), ForSlack(result.suite), Tally(result));
  size_t failures = 0;
  for (const CheckResult& check : result.results) {
    if (check.outcome != Outcome::kPass && ++failures <= kMostListed)
      text += fmt::format("\n• {} {}: {}", NameOf(check.outcome), ForSlack(check.name), ForSlack(check.message));
  }
  if (failures > kMostListed) text += fmt::format("\n…and {} more", failures - kMostListed);
  return Json{{"text", text}}.dump();
}

}  // namespace tieout
