#include "tieout/diff.h"

#include "api/delivery.h"
#include "api/progress_bar.h"
#include "base/text.h"
#include "base/unicode.h"
#include "engine/assertion.h"
#include "explain/explain.h"

namespace tieout {

Result Diff(const Table& left, const Table& right, const DiffOptions& options, Job& job) {
  return Deliver({options, {left, right}}, job, [&](const DiffSpec& spec, const std::vector<RowObserver*>& observers) {
    return RunAndExplain(spec, job.context(), observers);
  });
}

Result Diff(const Table& left, const Table& right, const DiffOptions& options) {
  Job job;
  return Diff(left, right, options, job);
}

std::string table_diff(const Table& actual, const Table& expected, const TableDiffOptions& options, Job& job) {
  for (const Table* table : {&actual, &expected}) {
    if (!table->where.empty() || !table->set.empty())
      throw OptionError("table_diff compares whole tables; to filter rows or set columns, use Diff");
  }
  const ProgressBar bar(job);
  std::vector<std::string> lines = RunAssertion({actual, expected}, options, job.context());
  for (std::string& line : lines) line = MakeVisible(line);
  return Join(lines, "\n");
}

std::string table_diff(const Table& actual, const Table& expected, const TableDiffOptions& options) {
  Job job;
  return table_diff(actual, expected, options, job);
}

}  // namespace tieout
