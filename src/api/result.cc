#include "api/delivery.h"
#include "report/html_report.h"
#include "report/json_report.h"
#include "report/junit_report.h"
#include "report/markdown_report.h"
#include "report/terminal_report.h"
#include "result/explanation.h"
#include "tieout/error.h"

namespace tieout {
namespace {

Frame RowsOf(const KeptRows& kept, KeptRows::Types types) {
  if (!kept.rows) throw OptionError("the differing rows were not kept; compare again with keep_rows on");
  return kept.Typed(types);
}

const Explanation& ExplanationOf(const DiffResult& result) {
  if (!result.explanation) throw OptionError("the differences were not explained; compare again with explain on");
  return *result.explanation;
}

}  // namespace

bool Result::equal() const { return findings_->reported.equal; }
RowCounts Result::rows() const { return findings_->reported.rows; }
std::vector<Note> Result::notes() const { return findings_->reported.notes; }

std::vector<std::string> Result::rule_flags() const { return ArgumentsOf(ExplanationOf(findings_->reported).settings); }
RowCounts Result::remaining_rows() const { return ExplanationOf(findings_->reported).remainder.rows; }

std::vector<ColumnCounts> Result::columns() const {
  std::vector<ColumnCounts> counts;
  counts.reserve(findings_->reported.columns.size());
  for (const ColumnResult& column : findings_->reported.columns)
    counts.push_back({column.name, column.equal, column.changed, column.tolerated, column.respelled});
  return counts;
}

Frame Result::differences() const { return RowsOf(findings_->differences, KeptRows::Types::kDeclared); }
Frame Result::TypedDifferences() const { return RowsOf(findings_->differences, KeptRows::Types::kInferredToo); }

std::string Result::Text(TerminalStyle style) const { return TerminalReport(findings_->reported, style); }
std::string Result::Json() const { return JsonReport(findings_->reported); }
std::string Result::Html() const { return HtmlReport(findings_->viewed ? *findings_->viewed : findings_->reported); }
std::string Result::Markdown() const { return MarkdownReport(findings_->reported); }
std::string Result::Junit() const { return JunitReport(findings_->reported, findings_->seconds); }

}  // namespace tieout
