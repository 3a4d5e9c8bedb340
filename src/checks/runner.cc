#include "checks/runner.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <map>

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "base/url.h"
#include "checks/applied_rules.h"
#include "checks/scheduler.h"
#include "checks/table_version.h"
#include "options/option.h"

namespace tieout {
namespace {

using Clock = std::chrono::steady_clock;
using DatasetPair = Both<std::string>;

double SecondsSince(Clock::time_point began) {
  return std::round(std::chrono::duration<double, std::milli>(Clock::now() - began).count()) / 1000;
}

/// Pairs the tables that a check's patterns name. A table on one side only is paired with "".
std::vector<DatasetPair> PairListedTables(const Check& check, Context& context) {
  Both<std::vector<std::string>> tables;
  for (const Side side : kSides) {
    if (check.tables[side].source) tables[side] = check.tables[side].source->ListTables(context);
  }
  std::vector<DatasetPair> pairs = PairNames(tables, check.definition["match_names"].is_true());
  std::erase_if(pairs, [&](const DatasetPair& pair) {
    const auto is_wanted = [&](Side side) {
      return !pair[side].empty() && IsAmongTables(check.datasets[side], pair[side]);
    };
    const auto is_excluded = [&](const std::string& table) {
      return !table.empty() && IsAmongTables(check.definition["exclude"].texts(), table);
    };
    return std::ranges::none_of(kSides, is_wanted) || std::ranges::any_of(pair, is_excluded);
  });
  if (pairs.empty()) {
    Fail("dataset \"{}\" finds no table in {}; check the pattern, its path or database, and your rights",
         Join(check.datasets[kLeft]), check.tables[kLeft].source->name);
  }
  return pairs;
}

/// Returns an error for each shared rule that no table took. Defaults are judged only if all their checks ran.
std::vector<CheckResult> RulesThatFitNothing(const std::vector<const Check*>& checks,
                                             const std::vector<CheckResult>& results, bool judges_defaults) {
  std::map<std::pair<std::string, std::string>, std::pair<std::string, bool>> owners_and_fits;
  for (const Check* check : checks) {
    if (std::ranges::count(check->type->keys, "fields", &Key::name) == 0) continue;
    for (const SharedRule& rule : SharedRulesIn(check->definition, check->has_many_tables())) {
      auto& [owner, fits] = owners_and_fits[{rule.place, rule.name}];
      owner = rule.is_default ? "defaults" : check->name;
      fits |= rule.is_default && !judges_defaults;
      for (const CheckResult& result : results) {
        // A table that could not be compared might have had the column.
        if (result.check != check->name) continue;
        const auto skipped = result.diff ? result.diff->skipped_rules : result.skipped_rules;
        fits |= skipped ? std::ranges::count(*skipped, rule.name) == 0 : result.outcome == Outcome::kError;
      }
    }
  }
  std::vector<CheckResult> errors;
  for (const auto& [rule, outcome] : owners_and_fits) {
    if (outcome.second) continue;
    errors.push_back(
        {.name = outcome.first,
         .check = outcome.first,
         .type = "data_diff",
         .outcome = Outcome::kError,
         .message = fmt::format("{}: \"{}\" fits no table; mend the name, or drop the rule", rule.first, rule.second)});
  }
  return errors;
}

class Runner {
 public:
  Runner(const std::vector<const Check*>& checks, const RunOptions& options, Context& context)
      : options_(&options), context_(&context) {
    for (const Check* check : checks) plans_.push_back({.check = check, .pairs = {}, .results = {}});
  }

  std::vector<CheckResult> Run() {
    std::vector<CheckJob> listings;
    for (Plan& plan : plans_) List(plan, listings);
    RunStage("list tables", listings);
    for (const bool last : {false, true}) {
      std::vector<CheckJob> jobs;
      for (Plan& plan : plans_) {
        for (size_t i = 0; plan.check->type->runs_last == last && i < plan.pairs.size(); ++i) {
          Task task = TaskFor(plan, plan.pairs[i]);
          if (options_->only_result.empty() || task.name == options_->only_result)
            jobs.push_back(JobFor(*plan.check, std::move(task), plan.results.emplace_back()));
        }
      }
      RunStage("run checks", jobs);
      finished_results_ = Gather();
    }
    return std::move(finished_results_);
  }

 private:
  struct Plan {
    const Check* check;
    std::vector<DatasetPair> pairs;
    /// Holds the results of each task. It is a deque because jobs keep references to its entries while more are added.
    std::deque<std::vector<CheckResult>> results;
  };

  std::optional<double> TimeoutOf(const Check& check) const {
    return check.timeout_seconds ? check.timeout_seconds : options_->timeout_seconds;
  }

  static CheckResult InError(std::string name, const std::string& reason) {
    return {.name = std::move(name), .outcome = Outcome::kError, .message = MaskUrlsIn(reason)};
  }

  void RunStage(const std::string& name, const std::vector<CheckJob>& jobs) {
    if (jobs.empty()) return;
    context_->progress().Begin(name, jobs.size());
    RunJobs(jobs, options_->jobs, *context_);
  }

  void List(Plan& plan, std::vector<CheckJob>& listings) const {
    const Check& check = *plan.check;
    if (!check.lists_tables) {
      const auto at = [&](Side side, size_t i) {
        return i < check.datasets[side].size() ? check.datasets[side][i] : "";
      };
      for (size_t i = 0; i < std::max<size_t>(check.datasets[kLeft].size(), 1); ++i)
        plan.pairs.push_back({at(kLeft, i), at(kRight, i)});
      return;
    }
    const auto list = [&](Context& context) { plan.pairs = PairListedTables(check, context); };
    listings.push_back({TimeoutOf(check), list,
                        [&](const std::string& reason) { plan.results.push_back({InError(check.name, reason)}); }});
  }

  Task TaskFor(const Plan& plan, const DatasetPair& pair) {
    const Check& check = *plan.check;
    Task task{.name = check.name,
              .check_name = check.name,
              .is_one_of_many = check.has_many_tables(),
              .samples = options_->samples,
              .target = check.tables[kLeft],
              .reference = check.tables[kRight],
              .history = {},
              .adjust_diff = options_->adjust_diff};
    task.target.dataset = pair[kLeft];
    task.reference.dataset = pair[kRight];
    task.target.folders = task.reference.folders = &folders_;
    if (task.is_one_of_many) task.name += "_" + (pair[kLeft].empty() ? task.reference : task.target).label();
    task.history = [this](const std::string& name, int64_t most) { return History(name, most); };
    return task;
  }

  CheckJob JobFor(const Check& check, Task task, std::vector<CheckResult>& results) const {
    const auto work = [&check, &results, task](Context& context) mutable {
      const Clock::time_point began = Clock::now();
      task.context = &context;
      const bool is_one_sided =
          task.reference.source && (task.target.dataset.empty() || task.reference.dataset.empty());
      results = is_one_sided ? std::vector{OneSided(task)} : check.measure(task);
      for (CheckResult& result : results) result.seconds = SecondsSince(began) / static_cast<double>(results.size());
      const DiffResult* const diff = results.empty() ? nullptr : results[0].diff.get();
      std::vector<CheckedTable> tables = TablesOf(task);
      for (size_t side = 0; !is_one_sided && side < tables.size(); ++side)
        tables[side].version = VersionOf(side == kLeft ? task.target : task.reference,
                                         diff != nullptr ? &diff->sides[side] : nullptr, context);
      const std::vector<AppliedRule> rules = AppliedRulesOf(check, diff);
      for (CheckResult& result : results) {
        result.tables = tables;
        result.rules = rules;
      }
    };
    return {.timeout_seconds = TimeoutOf(check),
            .work = work,
            .on_error =
                [&results, name = task.name, tables = TablesOf(task)](const std::string& reason) {
                  results = {InError(name, reason)};
                  results[0].tables = tables;
                },
            .watch =
                [this, name = task.name](const Progress::Stage& stage) {
                  if (options_->watch) options_->watch(name, stage);
                }};
  }

  static std::vector<CheckedTable> TablesOf(const Task& task) {
    std::vector<CheckedTable> tables;
    for (const CheckTable* table : {&task.target, &task.reference}) {
      if (table->source && !table->dataset.empty())
        tables.push_back({.datasource = table->source->name, .dataset = table->dataset, .title = table->title()});
    }
    return tables;
  }

  static CheckResult OneSided(const Task& task) {
    const CheckTable& having = task.target.dataset.empty() ? task.reference : task.target;
    const CheckTable& lacking = task.target.dataset.empty() ? task.target : task.reference;
    return {.name = task.name,
            .outcome = Outcome::kFail,
            .message = fmt::format("The table {} is in {} but not in {}", having.dataset, having.source->name,
                                   lacking.source->name)};
  }

  std::vector<StoredResult> History(const std::string& name, int64_t most) const {
    const auto now = std::ranges::find(finished_results_, name, &CheckResult::name);
    const bool is_in_this_run = now != finished_results_.end();
    const auto should_give_it = [&](const CheckResult& result) { return IsResultNameOf(name, result.check); };
    // Without this error, an old value would be judged in place of this run's.
    if (is_in_this_run ? !now->value.text && now->outcome != Outcome::kPass
                       : std::ranges::any_of(finished_results_, should_give_it))
      Fail("this run gave no value for {}; mend its check, or see whether its table or group is gone", name);
    std::vector<StoredResult> past;
    if (options_->store != nullptr)
      past = options_->store->Measurements(options_->suite, name, most - (is_in_this_run ? 1 : 0));
    if (is_in_this_run) past.emplace_back().value = now->value.text;
    return past;
  }

  std::vector<CheckResult> Gather() const {
    std::vector<CheckResult> all;
    for (const Plan& plan : plans_) {
      const std::string definition = plan.check->definition.ToJson();
      for (const std::vector<CheckResult>& results : plan.results) {
        for (const CheckResult& result : results) {
          CheckResult& gathered = all.emplace_back(result);
          gathered.check = plan.check->name;
          gathered.description = plan.check->definition["description"].text;
          gathered.type = plan.check->type->name;
          if (result.outcome == Outcome::kFail) gathered.definition = definition;
          for (Note& note : gathered.notes) note.message = Spell(MessageOf(note), OptionSpelling::kSuiteKeys);
        }
      }
    }
    return all;
  }

  const RunOptions* options_;
  Context* context_;
  std::vector<Plan> plans_;
  FolderListings folders_;
  /// Holds the results of the stages that have finished.
  std::vector<CheckResult> finished_results_;
};

}  // namespace

SuiteResult RunChecks(const std::vector<const Check*>& checks, const RunOptions& options, Context& context) {
  const Clock::time_point began = Clock::now();
  SuiteResult run{.suite = options.suite, .started_at = TimeAgo(0), .seconds = 0, .results = {}};
  run.results = Runner(checks, options, context).Run();
  if (options.only_result.empty())
    std::ranges::move(RulesThatFitNothing(checks, run.results, options.is_whole_suite),
                      std::back_inserter(run.results));
  run.seconds = SecondsSince(began);
  return run;
}

}  // namespace tieout
