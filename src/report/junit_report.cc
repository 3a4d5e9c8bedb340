#include "report/junit_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "report/phrases.h"
#include "report/suite_reports.h"
#include "report/terminal_report.h"

namespace tieout {
namespace {

/// XML has no way to write most control characters, so they are made visible.
std::string Escape(std::string_view line) {
  std::string escaped;
  for (const char c : MakeVisible(line)) {
    const bool is_markup = c == '<' || c == '>' || c == '&' || c == '"';
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

std::string EscapeLines(const std::string& text) {
  std::vector<std::string> lines = Split(text, '\n');
  for (std::string& line : lines) line = Escape(line);
  return Join(lines, "\n");
}

struct Totals {
  size_t tests;
  size_t failures;
  size_t errors;
};

std::string Document(const std::string& suite, const std::string& body, Totals totals, double seconds) {
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tieout\" {0}>\n  <testsuite name=\"{1}\" "
      "{0}>\n{2}"
      "  </testsuite>\n</testsuites>\n",
      fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", totals.tests, totals.failures, totals.errors,
                  seconds),
      suite, body);
}

}  // namespace

std::string JunitReport(const DiffResult& result, double seconds) {
  const std::string suite = Escape(result.sides[kLeft].name + " vs " + result.sides[kRight].name);
  const std::string report = EscapeLines(TerminalReport(result, {}));
  std::string cases;
  size_t tests = 0;
  size_t failures = 0;
  // GitLab shows only a failure's body, so one without details repeats its message there.
  const auto add = [&](const std::string& name, bool fails, const std::string& message, std::string_view details = "") {
    ++tests;
    failures += static_cast<size_t>(fails);
    cases += fmt::format(R"(    <testcase classname="{}" name="{}")", suite, Escape(name));
    cases += fails ? fmt::format(">\n      <failure message=\"{}\">{}</failure>\n    </testcase>\n", Escape(message),
                                 details.empty() ? Escape(message) : details)
                   : "/>\n";
  };

  const RowCounts& rows = result.rows;
  const bool rows_fail = rows.flagged > result.allowed;
  add("schema", result.schema.differs(), Join(SchemaFindings(result), "; "));
  add("rows", rows_fail,
      fmt::format("{} changed, {} removed, {} added{}", WithCommas(rows.changed), WithCommas(rows.removed),
                  WithCommas(rows.added), rows.accepted > 0 ? "; " + AcceptedPhrase(result) : ""),
      report);
  const bool changes_fail = rows_fail && std::ranges::count(result.flagged_statuses, Status::kChanged) > 0;
  for (const ColumnResult& column : result.columns) {
    std::string message = Counted(column.changed, "cell") + " changed";
    for (const CauseResult& cause : TellingCauses(column))
      message += "; " + CausePhrase(cause, column, result.spelling) +
                 (cause.hint.empty() ? "" : " " + Spell(cause.hint, result.spelling));
    add("column " + column.name, changes_fail && column.changed > 0, message);
  }
  return Document(suite, cases + fmt::format("    <system-out>{}</system-out>\n", report), {tests, failures, 0},
                  seconds);
}

std::string JunitReport(const SuiteResult& result) {
  const std::string suite = Escape(result.suite);
  std::string cases;
  for (const CheckResult& check : result.results) {
    cases += fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")", suite, Escape(check.name),
                         check.seconds);
    std::vector<std::string> remarks = WarningsOf(check);
    for (std::string& warning : remarks) warning.insert(0, "warning: ");
    if (check.diff && check.diff->rows.accepted > 0) remarks.push_back(AcceptedPhrase(*check.diff));
    if (check.change && check.change != Change::kSame) remarks.push_back("since the last run: " + ChangePhrase(check));
    std::string body;
    if (check.outcome != Outcome::kPass) {
      body =
          fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", check.outcome == Outcome::kFail ? "failure" : "error",
                      Escape(check.message), EscapeLines(TerminalReport(check, {})));
    }
    if (!remarks.empty()) body += fmt::format("      <system-out>{}</system-out>\n", EscapeLines(Join(remarks, "\n")));
    cases += body.empty() ? "/>\n" : ">\n" + body + "    </testcase>\n";
  }
  return Document(suite, cases, {result.results.size(), result.Count(Outcome::kFail), result.Count(Outcome::kError)},
                  result.seconds);
}

}  // namespace tieout
