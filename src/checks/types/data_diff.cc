#include "action/repair/repair_target.h"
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
#include "report/row_outputs.h"

namespace tieout {
namespace {

std::string MessageOf(const Task& task, const DiffResult& diff) {
  const uint64_t flagged = diff.rows.flagged;
  const std::string tables =
      fmt::format("{} ({} records) and {} ({} records) in {}", task.reference.title(), diff.sides[kRight].rows,
                  task.target.title(), diff.sides[kLeft].rows, task.reference.source->name);
  const std::string filter = task.target.filter.empty() ? "" : fmt::format(" [filter: {}]", task.target.filter);
  if (!diff.equal && flagged <= diff.allowed)
    return fmt::format("The columns differ between {}: {}", tables, Join(SchemaFindings(diff), "; "));
  if (flagged == 1) return fmt::format("There is 1 record that differs between {}{}", tables, filter);
  return fmt::format("There are {} records that differ between {}{}", flagged, tables, filter);
}

DiffResult DiffAndExport(const Task& task, DiffSpec spec) {
  for (std::string* path : {&spec.export_rows, &spec.export_cells, &spec.sql, &spec.accepted, &spec.write_accepted}) {
    if (const size_t at = path->find("{name}"); at != std::string::npos)
      path->replace(at, 6, ReplaceAll(task.name, '/', "_"));
  }
  if (task.adjust_diff) task.adjust_diff(task.name, spec, *task.context);
  Outputs outputs(InputsOf(spec));
  const RowOutputs row_outputs(spec, outputs, *task.context);
  DiffResult diff = RunAndExplain(spec, *task.context, row_outputs.observers());
  outputs.Commit();
  return diff;
}

CheckResult Run(const Task& task, DiffSpec spec, bool has_own_samples) {
  for (const Side side : kSides) {
    std::vector<ColumnSetting> set = std::move(spec.sides[side].set);
    spec.sides[side] = (side == kLeft ? task.target : task.reference).Spec(*task.context);
    spec.sides[side].set = std::move(set);
  }
  spec.is_from_suite = true;
  spec.shares_all_rules = task.is_one_of_many;
  if (!has_own_samples) spec.samples = task.samples;
  spec.viewer_samples = task.samples > DiffOptions().samples ? spec.samples : 0;
  auto diff = std::make_shared<DiffResult>();
  try {
    *diff = DiffAndExport(task, spec);
  } catch (const NoKeyFound&) {
    if (!task.is_one_of_many) throw;
    // These options need a key. Dropping them can only make the check stricter.
    spec.key.clear();
    spec.tolerances.clear();
    spec.only.reset();
    spec.duplicates.reset();
    *diff = DiffAndExport(task, spec);
    diff->notes.push_back(
        {"no_key", "key auto found no key, so whole rows were compared, exactly and with their repeats"});
  }
  for (const Side side : kSides) {
    const CheckTable& table = side == kLeft ? task.target : task.reference;
    diff->sides[side].title = table.title() + " in " + table.source->name;
  }
  const Both<std::string> rows = {std::to_string(diff->sides[kLeft].rows), std::to_string(diff->sides[kRight].rows)};
  return {
      .name = task.name,
      .outcome = diff->equal ? Outcome::kPass : Outcome::kFail,
      .value = ToNamedValue("", diff->rows.flagged),
      .expected = diff->allowed == 0 ? "eq 0" : fmt::format("le {}", diff->allowed),
      .message = MessageOf(task, *diff),
      .figures = {ToNamedValue("rows", diff->sides[kLeft].rows), ToNamedValue("compare_rows", diff->sides[kRight].rows),
                  ToNamedValue("changed", diff->rows.changed), ToNamedValue("removed", diff->rows.removed),
                  ToNamedValue("added", diff->rows.added)},
      .diff = diff,
      .total = ControlTotal{.result = task.name,
                            .measure = "rows",
                            .values = {rows[kLeft], rows[kRight]},
                            .agrees = rows[kLeft] == rows[kRight]}};
}

void CoverAllColumns(DiffSpec::ColumnChoice& choice) { (choice ? *choice : choice.emplace()).emplace_back("*"); }

/// Returns all of the spec but the tables' locations, filters and reading options. Throws if the options are invalid.
DiffSpec ParseSpec(const Node& check, Problems& problems) {
  const Settings settings = ReadDiffOptions(check);
  DiffSpec spec{settings.diff, settings.tables};
  if (!check["distinct"]) spec.distinct = spec.key.empty() && !spec.by_position;
  for (const ColumnSetting& type : spec.types) Type::ForText(type.text);

  const Relaxations comparators = ParseComparators(check["comparators"], problems);
  for (const SharedRule& rule : SharedRulesIn(check, /*all=*/false)) spec.shared_rules.insert(rule.name);
  spec.allows_unused_tolerances = spec.tolerances.empty();
  for (const std::optional<Tolerance>& general : {comparators.number, comparators.time}) {
    // Default comparators are for the checks that pair rows.
    if (general && !(check["comparators"].is_default && spec.key.empty() && !spec.by_position))
      spec.tolerances.push_back({.column = "", .text = general->text});
  }
  if (comparators.whitespace) CoverAllColumns(spec.ignore_whitespace);
  if (comparators.letter_case) CoverAllColumns(spec.ignore_case);
  CheckedSpec::Of(spec);
  if (!spec.sql.empty()) RepairTarget::CheckOptions(spec);
  return spec;
}

Measure PrepareDataDiff(const Node& check, Problems& problems) {
  for (const char* key : {"export", "export_cells"}) {
    if (check[key]) ExportOptions::FormatOf(key, check[key].text);
  }
  return [spec = ParseSpec(check, problems), has_own_samples = static_cast<bool>(check["samples"])](const Task& task) {
    return std::vector{Run(task, spec, has_own_samples)};
  };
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
