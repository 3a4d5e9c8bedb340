#include <fmt/format.h>

#include "base/text.h"
#include "report/markdown_parts.h"
#include "report/phrases.h"
#include "report/suite_reports.h"

namespace tieout {
namespace markdown {
namespace {

/// With these sizes, the whole report fits in a pull-request comment.
constexpr size_t kSmallSectionBytes = 3'000;
constexpr size_t kChecksBytes = 36'000;

std::string Verdicts(const SuiteResult& result) {
  std::vector<std::string> failures;
  std::vector<std::string> passes;
  for (const CheckResult& check : result.results) {
    std::vector<std::string> cells = {Code(check.name, 200), Code(check.value.text.value_or(""), kValueWidth),
                                      Code(check.expected)};
    if (result.previous_run) cells.push_back(Code(ChangePhrase(check), kValueWidth));
    if (check.outcome != Outcome::kPass) {
      cells.insert(cells.begin(), std::string(NameOf(check.outcome)));
      cells.push_back(Code(check.message));
    }
    (check.outcome == Outcome::kPass ? passes : failures).push_back(TableRow(cells));
  }
  const std::string_view change = result.previous_run ? " change |" : "";
  const std::string_view rule = result.previous_run ? "---|" : "";
  std::string text = Section(
      fmt::format("| status | result | value | expected |{} message |\n|---|---|--:|---|{}---|\n", change, rule),
      failures);
  if (passes.empty()) return text;
  return text +
         fmt::format("\n<details><summary>{} passed</summary>\n{}\n</details>\n", WithCommas(passes.size()),
                     Section(fmt::format("| result | value | expected |{}\n|---|--:|---|{}\n", change, rule), passes));
}

std::string Sources(const SuiteResult& result) {
  std::vector<std::string> rows;
  for (size_t i = 0; i < result.sources.size(); ++i) {
    const SuiteSource& source = result.sources[i];
    std::vector<std::string> cells = {Code(source.name, 200), source.type, Code(source.location, 200), "", ""};
    if (result.coverage) {
      const SourceCoverage& coverage = (*result.coverage)[i];
      std::vector<std::string> left_out = coverage.excluded;
      for (const SourceCoverage::Columns& table : coverage.columns) {
        for (const std::string& column : table.ignored) left_out.push_back(table.table + "." + column);
      }
      cells[3] = fmt::format("{} of {}", WithCommas(coverage.compared), WithCommas(coverage.tables));
      cells[4] = Code(SomeOf(left_out));
    }
    rows.push_back(TableRow(cells));
  }
  return Section("| datasource | type | location | tables compared | left out on purpose |\n|---|---|---|--:|---|\n",
                 rows, kSmallSectionBytes);
}

std::string Listed(std::string_view label, const std::vector<std::string>& sentences) {
  std::vector<std::string> lines;
  lines.reserve(sentences.size());
  for (const std::string& sentence : sentences) lines.push_back(fmt::format("- **{}:** {}\n", label, Code(sentence)));
  return Section("", lines, kSmallSectionBytes);
}

std::string Totals(const SuiteResult& result) {
  std::vector<std::string> rows;
  for (const ControlTotal& total : ControlTotalsOf(result)) {
    rows.push_back(TableRow(
        {Code(total.result, 200), Code(total.measure, 200), Code(total.values[kLeft].value_or("NULL"), kValueWidth),
         Code(total.values[kRight].value_or("NULL"), kValueWidth), total.agrees ? "yes" : "**no**"}));
  }
  return Section("| control total | of | target | reference | agree |\n|---|---|--:|--:|---|\n", rows,
                 kSmallSectionBytes);
}

std::string WhatWasCompared(const DiffResult& diff) {
  const RowCounts& rows = diff.rows;
  std::string text =
      fmt::format("- {} against {} in {} ({}): {} equal, {} changed, {} removed, {} added\n",
                  Counted(diff.sides[kLeft].rows, "row"), WithCommas(diff.sides[kRight].rows),
                  Counted(diff.key.size() + diff.columns.size(), "column"), Code(MatchingPhrase(diff), 200),
                  WithCommas(rows.equal), WithCommas(rows.changed), WithCommas(rows.removed), WithCommas(rows.added));
  for (const Status status : kStatuses) {
    std::vector<std::string> keys;
    for (const Sample& sample : diff.samples) {
      if (sample.status == status && keys.size() < 10) keys.push_back(Code(ShowIdentity(sample), 100));
    }
    if (!keys.empty()) text += fmt::format("- {}, such as {}\n", NameOf(status), Join(keys));
  }
  return text;
}

std::string RulesAndAcceptedRows(const CheckResult& check) {
  std::vector<std::string> rows;
  rows.reserve(check.rules.size());
  for (const AppliedRule& rule : check.rules)
    rows.push_back(TableRow({Code(ReplaceAll(rule.rule, '\n', " and ")), rule.effect, Code(rule.reason)}));
  if (check.diff && check.diff->accepted) {
    const std::vector<Acceptances::Row>& accepted = check.diff->accepted->samples;
    // A few rows are named one by one, and many only by their reasons.
    const bool names_each = accepted.size() == check.diff->rows.accepted && accepted.size() <= 20;
    for (const Acceptances::Row& row : names_each ? std::span(accepted) : std::span<const Acceptances::Row>()) {
      rows.push_back(TableRow(
          {"accepted " + Code(ShowIdentity(row.sample), 100),
           fmt::format("1 {} row{}", NameOf(row.sample.status), row.expires.empty() ? "" : ", until " + row.expires),
           Code(row.reason)}));
    }
    for (const Acceptances::Reason& reason :
         names_each ? std::vector<Acceptances::Reason>() : TellingReasons(*check.diff))
      rows.push_back(TableRow({"accepted", Counted(reason.rows, "row"), Code(reason.reason)}));
  }
  return Section("| rule | effect | reason |\n|---|---|---|\n", rows);
}

std::string Details(const CheckResult& check) {
  std::string text =
      fmt::format("\n#### {} {}\n\n", check.outcome == Outcome::kPass ? "✅" : "❌", Code(check.name, 200));
  if (!check.description.empty()) text += "- " + Code(check.description) + "\n";
  for (const CheckedTable& table : check.tables) {
    text += fmt::format("- {} in {}{}\n", Code(table.title, 200), Code(table.datasource, 200),
                        table.version.empty() ? "" : ": " + Code(table.version, 200));
  }
  if (check.diff) text += WhatWasCompared(*check.diff);
  text += RulesAndAcceptedRows(check);
  return check.diff && check.outcome != Outcome::kPass
             ? text + Bullets(SchemaFindings(*check.diff)) + Causes(*check.diff)
             : text;
}

}  // namespace
}  // namespace markdown

std::string MarkdownReport(const SuiteResult& result) {
  using markdown::Code;
  std::string report =
      fmt::format("### {} {}: {}\n\n{}{}\n\n{}, tieout {}, suite SHA-256 {}\n",
                  result.outcome() == Outcome::kPass ? "✅" : "❌", VerdictWord(result), Code(result.suite, 200),
                  Tally(result), result.previous_run ? "; " + ChangeTally(result) : "", result.started_at,
                  TIEOUT_VERSION, Code(result.suite_sha256));
  report += markdown::Listed("Warning", WarningsOf(result)) + markdown::Listed("Note", result.remarks) +
            markdown::Verdicts(result) + markdown::Sources(result);
  if (result.coverage) report += markdown::Listed("Not covered", CoverageGaps(*result.coverage));
  // Failures come first, so that they are not the ones to be cut.
  std::vector<std::string> details;
  for (const bool passed : {false, true}) {
    const CheckResult* before = nullptr;
    for (const CheckResult& check : result.results) {
      if ((check.outcome == Outcome::kPass) != passed || (check.tables.empty() && check.description.empty())) continue;
      // The groups of one table would repeat the same details.
      if (before == nullptr || check.diff || before->check != check.check ||
          TablesPhrase(*before) != TablesPhrase(check))
        details.push_back(markdown::Details(check));
      before = &check;
    }
  }
  return report + markdown::Totals(result) + markdown::Section("", details, markdown::kChecksBytes);
}

}  // namespace tieout
