#pragma once

#include <string>

#include "report/screen.h"
#include "result/suite_result.h"

namespace tieout {

// These are the reports of `tieout run`. Each is defined beside the diff report of its format, or in its own file.

/// Returns a table of all results, followed by an explanation of each failure.
std::string TerminalReport(const SuiteResult& result, TerminalStyle style);
/// Returns the explanation of one result.
std::string TerminalReport(const CheckResult& result, TerminalStyle style);
std::string JsonReport(const SuiteResult& result);
/// Returns JUnit XML with a test case for each result.
std::string JunitReport(const SuiteResult& result);
std::string MarkdownReport(const SuiteResult& result);
/// Returns the `{"text": …}` payload for a Slack incoming webhook. It includes no table rows.
std::string SlackMessage(const SuiteResult& result);

/// Returns an outcome's name in its colour.
Span StatusSpan(std::string_view status);
/// Returns "PASSED", "FAILED" or "ERROR".
std::string VerdictWord(const SuiteResult& result);
/// Counts the outcomes, as in "12 passed, 2 failed".
std::string Tally(const SuiteResult& result);
/// Counts the changes, as in "since the last run: 1 fixed, 12 the same". Returns "" if there was no last run.
std::string ChangeTally(const SuiteResult& result);
/// Says how a result changed, as in "better (was 12)".
std::string ChangePhrase(const CheckResult& result);
/// Names a result's tables, as in "Orders in old → orders in new".
std::string TablesPhrase(const CheckResult& result);
std::vector<std::string> WarningsOf(const CheckResult& result);
/// Returns the warnings of all results, each after its result's name.
std::vector<std::string> WarningsOf(const SuiteResult& result);
/// Returns a sentence for each kind of gap in each datasource.
std::vector<std::string> CoverageGaps(const std::vector<SourceCoverage>& coverage);
std::vector<ControlTotal> ControlTotalsOf(const SuiteResult& result);

}  // namespace tieout
