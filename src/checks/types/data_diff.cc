#include <deque>

#include "base/output_file.h"
#include "base/text.h"
#include "checks/comparators.h"
#include "checks/condition.h"
#include "checks/option_keys.h"
#include "checks/types/types.h"
#include "engine/diff.h"
#include "explain/explain.h"
#include "plan/checked_spec.h"
#include "report/exporter.h"
#include "report/phrases.h"

namespace tieout {
namespace {

struct Export {
  std::string path;
  ExportOptions options;
};

std::string MessageOf(const Task& task, const DiffResult& diff) {
  const uint64_t flagged = diff.rows.flagged;
  const std::string tables =
      fmt::format("{} ({} records) and {} ({} records) in {}", task.reference.label(), diff.sides[kRight].rows,
                  task.target.label(), diff.sides[kLeft].rows, task.reference.source->name);
  const std::string filter = task.target.filter.empty() ? "" : fmt::format(" [filter: {}]", task.target.filter);
  if (!diff.equal && flagged <= diff.allowed)
    return fmt::format("The columns differ between {}: {}", tables, Join(SchemaFindings(diff), "; "));
  if (flagged == 1) return fmt::format("There is 1 record that differs between {}{}", tables, filter);
  return fmt::format("There are {} records that differ between {}{}", flagged, tables, filter);
}

DiffResult DiffAndExport(const Task& task, const DiffSpec& spec, const std::vector<Export>& exports) {
  std::deque<OutputFile> files;
  std::vector<std::unique_ptr<RowObserver>> exporters;
  std::vector<RowObserver*> observers;
  for (auto [path, options] : exports) {
    if (const size_t at = path.find("{name}"); at != std::string::npos)
      path.replace(at, 6, ReplaceAll(task.name, '/', "_"));
    observers.push_back(exporters.emplace_back(MakeExporter(files.emplace_back(path), options)).get());
  }
  DiffResult diff = RunAndExplain(spec, *task.context, observers);
  for (OutputFile& file : files) file.Commit();
  return diff;
}

CheckResult Run(const Task& task, DiffSpec spec, const std::vector<Export>& exports, bool has_own_samples) {
  for (const Side side : kSides) {
    std::vector<ColumnSetting> set = std::move(spec.sides[side].set);
    spec.sides[side] = (side == kLeft ? task.target : task.reference).Spec(*task.context);
    spec.sides[side].set = std::move(set);
  }
  spec.is_from_suite = true;
  spec.ignores_absent_columns = task.ignores_absent_columns;
  if (!has_own_samples) spec.samples = task.samples;
  auto diff = std::make_shared<DiffResult>();
  try {
    *diff = DiffAndExport(task, spec, exports);
  } catch (const NoKeyFound&) {
    if (!task.ignores_absent_columns) throw;
    // These options need a key. Dropping them can only make the check stricter.
    spec.key.clear();
    spec.tolerances.clear();
    spec.only.reset();
    spec.duplicates.reset();
    *diff = DiffAndExport(task, spec, exports);
    diff->notes.push_back(
        {"no_key", "key auto found no key, so whole rows were compared, exactly and with their repeats"});
  }
  return {
      .name = task.name,
      .outcome = diff->equal ? Outcome::kPass : Outcome::kFail,
      .value = ToNamedValue("", diff->rows.flagged),
      .expected = diff->allowed == 0 ? "eq 0" : fmt::format("le {}", diff->allowed),
      .message = MessageOf(task, *diff),
      .figures = {ToNamedValue("rows", diff->sides[kLeft].rows), ToNamedValue("compare_rows", diff->sides[kRight].rows),
                  ToNamedValue("changed", diff->rows.changed), ToNamedValue("removed", diff->rows.removed),
                  ToNamedValue("added", diff->rows.added)},
      .diff = diff};
}

void CoverAllColumns(DiffSpec::ColumnChoice& choice) { (choice ? *choice : choice.emplace()).emplace_back("*"); }

/// Returns all of the spec but the tables' locations, filters and reading options. Throws if the options are invalid.
DiffSpec ParseSpec(const Node& check, Problems& problems) {
  const Settings settings = ReadDiffOptions(check);
  DiffSpec spec{settings.diff, settings.tables};
  if (!check["distinct"]) spec.distinct = spec.key.empty() && !spec.by_position;
  for (const ColumnSetting& type : spec.types) Type::ForText(type.text);

  const Relaxations comparators = ParseComparators(check["comparators"], problems);
  spec.allows_unused_tolerances = spec.tolerances.empty();
  for (const std::optional<Tolerance>& general : {comparators.number, comparators.time}) {
    if (general) spec.tolerances.push_back({.column = "", .text = general->text});
  }
  if (comparators.whitespace) CoverAllColumns(spec.ignore_whitespace);
  if (comparators.letter_case) CoverAllColumns(spec.ignore_case);
  CheckedSpec::Of(spec);
  return spec;
}

Measure PrepareDataDiff(const Node& check, Problems& problems) {
  std::vector<Export> exports;
  for (const bool by_cell : {false, true}) {
    const Node& path = check[by_cell ? "export_cells" : "export"];
    if (!path) continue;
    exports.push_back({path.text,
                       {.format = ExportOptions::FormatOf(path.key, path.text),
                        .by_cell = by_cell,
                        .raw = check["export_raw"].is_true()}});
    const bool has_many = check["dataset"].text == "*" || check["dataset"].children.size() > 1;
    if (has_many && path.text.find("{name}") == std::string::npos)
      problems.Add(path, "every table would be written to this one file; put {name} in its name");
  }
  return [spec = ParseSpec(check, problems), exports, has_own_samples = static_cast<bool>(check["samples"])](
             const Task& task) { return std::vector{Run(task, spec, exports, has_own_samples)}; };
}

}  // namespace

CheckType DataDiffType() {
  return {.name = "data_diff",
          .help = "compares two tables row by row",
          .tables = CheckType::Tables::kTwo,
          .keys = DiffOptionKeys() + Keys{ComparatorsKey()},
          .prepare = PrepareDataDiff};
}

CheckType ReplicaType() {
  CheckType type = DataDiffType();
  type.name = "is_replica_of";
  type.help = "deprecated: data_diff, with every status a failure";
  type.prepare = [](const Node& check, Problems& problems) {
    if (const Node& statuses = check["diff_change_types"])
      problems.Add(statuses, "is_replica_of takes no diff_change_types; use type data_diff");
    return PrepareDataDiff(check, problems);
  };
  return type;
}

}  // namespace tieout
