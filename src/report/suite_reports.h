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

}  // namespace tieout
