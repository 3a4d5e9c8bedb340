#include "api/delivery.h"

#include <unistd.h>

#include <chrono>

#include "api/outputs.h"
#include "api/progress_bar.h"
#include "base/error.h"
#include "report/exporter.h"
#include "report/html_report.h"

namespace tieout {
namespace {

std::vector<std::unique_ptr<RowObserver>> OpenExports(const DiffOptions& options, Outputs& outputs) {
  if (!options.export_cells.empty() && options.key.empty() && !options.by_position)
    Fail("{} needs rows paired to have changed cells; give {} or {}, or use {}", "export-cells"_option, "key"_option,
         "by-position"_option, "export"_option);
  std::vector<std::unique_ptr<RowObserver>> exporters;
  for (const bool by_cell : {false, true}) {
    const Message option = by_cell ? "export-cells"_option : "export"_option;
    const std::string& path = by_cell ? options.export_cells : options.export_rows;
    if (path.empty()) continue;
    const ExportOptions how{
        .format = ExportOptions::FormatOf(option, path), .by_cell = by_cell, .raw = options.export_raw};
    exporters.push_back(MakeExporter(outputs.Open(option, path), how));
  }
  if (options.export_raw && exporters.empty())
    Fail("{} changes how rows are exported; add {} FILE", "export-raw"_option, "export"_option);
  return exporters;
}

}  // namespace

Result Deliver(const DiffSpec& spec, Job& job,
               const std::function<DiffResult(const std::vector<RowObserver*>&)>& compare) {
  const auto began = std::chrono::steady_clock::now();
  const auto findings = std::make_shared<Result::Findings>();
  Result result(findings);

  std::vector<std::string> inputs;
  for (const Table& table : spec.sides) {
    if (!table.frame) inputs.push_back(table.location);
  }
  Outputs outputs(inputs);
  std::vector<std::unique_ptr<RowObserver>> exporters =
      FailingAs<OptionError>([&] { return OpenExports(spec, outputs); });
  if (spec.keep_rows) exporters.push_back(MakeRowKeeper(findings->differences));
  outputs.Add("json"_option, spec.reports.json, [&] { return result.Json(); });
  outputs.Add("html"_option, spec.reports.html, [&] { return result.Html(); });
  outputs.Add("markdown"_option, spec.reports.markdown, [&] { return result.Markdown(); });
  outputs.Add("junit"_option, spec.reports.junit, [&] { return result.Junit(); });
  if (spec.reports.print) outputs.AddDefault([&] { return result.Text(TerminalStyle::Of(STDOUT_FILENO)); });

  std::vector<RowObserver*> observers;
  observers.reserve(exporters.size());
  for (const auto& exporter : exporters) observers.push_back(exporter.get());
  {
    const ProgressBar bar(job);
    findings->reported = compare(observers);
  }
  job.context().CheckInterrupt();
  if (spec.viewer_samples > spec.samples) {
    findings->viewed = std::move(findings->reported);
    findings->reported = WithFewerSamples(*findings->viewed, spec.samples);
  }
  findings->seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  outputs.Commit();
  return result;
}

}  // namespace tieout
