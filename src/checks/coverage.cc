#include "checks/coverage.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/names.h"
#include "base/text.h"
#include "base/unicode.h"
#include "base/url.h"
#include "checks/scheduler.h"
#include "connectors/open.h"
#include "report/suite_reports.h"

namespace tieout {
namespace {

/// A listing that hangs must not hold back results that are already known.
constexpr double kListingSeconds = 120;

/// Holds what the results say about one table.
struct TableUse {
  bool is_compared = false;
  /// These hold the columns that every diff of the table left out, and those among them that any diff ignores.
  std::optional<std::vector<std::string>> left_out;
  std::set<std::string> ignored;

  void Add(const DiffResult& diff, Side side) {
    std::vector<std::string> own = diff.uncompared_columns[side];
    own.insert(own.end(), diff.ignored_columns[side].begin(), diff.ignored_columns[side].end());
    ignored.insert(diff.ignored_columns[side].begin(), diff.ignored_columns[side].end());
    if (left_out) std::erase_if(own, [&](const std::string& name) { return std::ranges::count(*left_out, name) == 0; });
    left_out = std::move(own);
  }
};

/// Returns the listed table that a dataset names, although it may give a schema, a file's ending or a version too.
std::optional<std::string> ListedNameOf(const Datasource& source, std::string dataset,
                                        const std::set<std::string>& tables) {
  if (tables.contains(dataset)) return dataset;
  if (source.is_database()) {
    if (IsQuery(dataset)) return std::nullopt;
    const auto found = std::ranges::find(tables, FoldCase(Split(dataset, '.').back()), FoldCase);
    return found == tables.end() ? std::nullopt : std::optional(*found);
  }
  if (source.names_tables()) {
    dataset.resize(std::min(dataset.find('@'), dataset.size()));
    if (!tables.contains(dataset)) dataset = Split(dataset, '.').back();
    return tables.contains(dataset) ? std::optional(dataset) : std::nullopt;
  }
  if (dataset.starts_with("./")) dataset.erase(0, 2);
  for (size_t end = 0; (end = dataset.find_last_of("./@")) != std::string::npos;) {
    dataset.resize(end);
    if (tables.contains(dataset)) return dataset;
  }
  return std::nullopt;
}

std::map<std::string, TableUse> UsesOf(const Datasource& source, const std::set<std::string>& tables,
                                       const std::vector<CheckResult>& results) {
  std::map<std::string, TableUse> uses;
  for (const CheckResult& result : results) {
    for (size_t side = 0; side < result.tables.size(); ++side) {
      const CheckedTable& table = result.tables[side];
      const std::optional<std::string> name =
          table.datasource == source.name ? ListedNameOf(source, table.dataset, tables) : std::nullopt;
      if (!name) continue;
      TableUse& use = uses[*name];
      use.is_compared |= result.diff != nullptr;
      if (result.diff) use.Add(*result.diff, kSides.at(side));
    }
  }
  return uses;
}

void Sort(const Datasource& source, const std::set<std::string>& tables, const std::vector<std::string>& excluded,
          const std::vector<CheckResult>& results, SourceCoverage& coverage) {
  const std::map<std::string, TableUse> uses = UsesOf(source, tables, results);
  coverage.tables = tables.size();
  for (const std::string& table : tables) {
    const auto use = uses.find(table);
    if (use == uses.end() || !use->second.is_compared) {
      (IsAmongTables(excluded, table) ? coverage.excluded
                                      : (use == uses.end() ? coverage.uncovered : coverage.not_compared))
          .push_back(table);
      continue;
    }
    ++coverage.compared;
    SourceCoverage::Columns columns{.table = table};
    for (const std::string& name : use->second.left_out.value_or(std::vector<std::string>()))
      (use->second.ignored.contains(name) ? columns.ignored : columns.uncovered).push_back(name);
    if (!columns.ignored.empty() || !columns.uncovered.empty()) coverage.columns.push_back(std::move(columns));
  }
}

}  // namespace

std::vector<SourceCoverage> FindCoverage(const Suite& suite, const std::vector<CheckResult>& results,
                                         Context& context) {
  std::vector<SourceCoverage> coverage(suite.datasources.size());
  std::vector<CheckJob> jobs;
  for (size_t i = 0; i < coverage.size(); ++i) {
    const Datasource& source = *suite.datasources[i];
    coverage[i].name = source.name;
    bool is_used = false;
    std::vector<std::string> excluded;
    for (const Check& check : suite.checks) {
      if (!check.is_enabled ||
          std::ranges::none_of(check.tables, [&](const CheckTable& table) { return table.source.get() == &source; }))
        continue;
      is_used = true;
      std::ranges::copy(check.definition["exclude"].texts(), std::back_inserter(excluded));
    }
    if (!is_used) {
      coverage[i].problem = "no check uses it";
      continue;
    }
    const auto list = [&, i, excluded](Context& own) {
      const std::vector<std::string> tables = source.ListTables(own);
      Sort(source, {tables.begin(), tables.end()}, excluded, results, coverage[i]);
    };
    jobs.push_back({kListingSeconds, list, [&, i](const std::string& reason) {
                      coverage[i].problem = "its tables could not be listed: " + MaskUrlsIn(reason);
                    }});
  }
  if (jobs.empty()) return coverage;
  context.progress().Begin("list tables", jobs.size());
  RunJobs(jobs, 0, context);
  return coverage;
}

CheckResult JudgeCoverage(const std::vector<SourceCoverage>& coverage) {
  uint64_t gaps = 0;
  for (const SourceCoverage& source : coverage) gaps += source.gaps();
  return {.name = "coverage",
          .check = "coverage",
          .type = "coverage",
          .definition = "null",
          .outcome = gaps == 0 ? Outcome::kPass : Outcome::kFail,
          .value = {.name = "", .text = std::to_string(gaps)},
          .expected = "eq 0",
          .message = gaps == 0
                         ? "Every table and column was compared, or left out on purpose"
                         : Join(CoverageGaps(coverage), "; ") + "; compare these, or name them in exclude or ignore"};
}

}  // namespace tieout
