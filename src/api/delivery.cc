#include "api/delivery.h"

#include <unistd.h>

#include <chrono>

#include "api/progress_bar.h"
#include "report/exporter.h"
#include "report/html_report.h"
#include "report/row_outputs.h"

namespace tieout {

Result Deliver(DiffSpec spec, Job& job, const Compare& compare) {
  const auto began = std::chrono::steady_clock::now();
  const auto findings = std::make_shared<Result::Findings>();
  Result result(findings);

  Outputs outputs(InputsOf(spec));
  RowOutputs row_outputs(spec, outputs, job.context());
  if (spec.keep_rows) row_outputs.Add(MakeRowKeeper(findings->differences));
  outputs.Add("json"_option, spec.reports.json, [&] { return result.Json(); });
  outputs.Add("html"_option, spec.reports.html, [&] { return result.Html(); });
  outputs.Add("markdown"_option, spec.reports.markdown, [&] { return result.Markdown(); });
  outputs.Add("junit"_option, spec.reports.junit, [&] { return result.Junit(); });
  if (spec.reports.print) outputs.AddDefault([&] { return result.Text(TerminalStyle::Of(STDOUT_FILENO)); });

  {
    const ProgressBar bar(job);
    findings->reported = compare(spec, row_outputs.observers());
  }
  job.context().CheckInterrupt();
  if (spec.viewer_samples > 0) {
    findings->viewed = std::move(findings->reported);
    findings->reported = WithFewerSamples(*findings->viewed, spec.samples);
  }
  findings->seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  outputs.Commit();
  return result;
}

}  // namespace tieout
