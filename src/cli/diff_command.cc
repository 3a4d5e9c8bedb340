#include "cli/diff_command.h"

#include <unistd.h>

#include <chrono>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>

#include "base/error.h"
#include "cli/console.h"
#include "cli/progress_bar.h"
#include "engine/diff.h"
#include "report/exporter.h"
#include "report/json_report.h"
#include "report/junit_report.h"
#include "report/markdown_report.h"
#include "report/terminal_report.h"

namespace tieout {
namespace {

/// The output files of a run. They are opened first, so that a bad path costs no time, and named last.
class Outputs {
 public:
  explicit Outputs(const Both<SideSpec>& inputs) {
    for (const SideSpec& input : inputs) {
      if (input.location != "-") users_[Identify(input.location)] = "an input";
    }
  }

  OutputFile& Open(const std::string& flag, const std::string& path) {
    const auto [user, is_new] = users_.emplace(Identify(path), "the target of " + flag);
    if (!is_new && path != "/dev/null") Fail("{} {}: that is already {}; name another file", flag, path, user->second);
    return files_.emplace_back(path);
  }

  bool uses_stdout() const { return users_.contains("-"); }

  void Commit() {
    for (OutputFile& file : files_) file.Commit();
  }

 private:
  static std::string Identify(const std::string& path) {
    if (path == "/dev/stdout" || path == "/dev/fd/1") return "-";
    std::error_code error;
    const std::filesystem::path resolved =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    return path == "-" || error ? path : resolved.string();
  }

  std::map<std::string, std::string> users_;
  std::deque<OutputFile> files_;
};

std::vector<std::unique_ptr<RowObserver>> OpenExports(const OutputPaths& paths, Outputs& outputs) {
  std::vector<std::unique_ptr<RowObserver>> exporters;
  for (const bool by_cell : {false, true}) {
    const std::string flag = by_cell ? "--export-cells" : "--export";
    const std::string& path = by_cell ? paths.export_cells : paths.export_rows;
    if (path.empty()) continue;
    const ExportOptions options{
        .format = ExportOptions::FormatOf(flag, path), .by_cell = by_cell, .raw = paths.export_raw};
    exporters.push_back(MakeExporter(outputs.Open(flag, path), options));
  }
  if (paths.export_raw && exporters.empty()) Fail("--export-raw changes how rows are exported; add --export FILE");
  return exporters;
}

}  // namespace

ExitStatus RunDiff(const Arguments& arguments, Context& context) {
  using Report = std::function<std::string(const DiffResult&)>;
  const auto began = std::chrono::steady_clock::now();
  const OutputPaths& paths = arguments.outputs;
  if (!paths.export_cells.empty() && arguments.spec.key.empty() && !arguments.spec.by_position) {
    Fail("--export-cells needs rows paired to have changed cells; give --key or --by-position, or use --export");
  }
  Outputs outputs(arguments.spec.sides);
  const std::vector<std::unique_ptr<RowObserver>> exporters = OpenExports(paths, outputs);
  std::vector<std::pair<OutputFile*, Report>> reports;
  const auto add = [&](const std::string& flag, const std::string& path, Report report) {
    if (!path.empty()) reports.emplace_back(&outputs.Open(flag, path), std::move(report));
  };
  add("--json", paths.json, JsonReport);
  add("--markdown", paths.markdown, MarkdownReport);
  add("--junit", paths.junit, [&](const DiffResult& result) {
    return JunitReport(result, std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
  });
  const bool prints_report = !outputs.uses_stdout();
  if (prints_report)
    add("the report", "-", [](const DiffResult& result) { return TerminalReport(result, StyleOf(STDOUT_FILENO)); });

  std::vector<RowObserver*> observers;
  observers.reserve(exporters.size());
  for (const auto& exporter : exporters) observers.push_back(exporter.get());
  const DiffResult result = [&] {
    const ProgressBar bar(context.progress());
    return Diff(arguments.spec, context, observers);
  }();

  context.CheckInterrupt();
  for (const auto& [file, report] : reports) file->Write(report(result));
  outputs.Commit();
  for (const Note& note : result.notes) {
    if (note.code == "no_rows") Complain("warning", note.message);
  }
  return result.equal ? kSame : kDifferent;
}

}  // namespace tieout
