#include "tieout/suite.h"

#include <unistd.h>

#include <filesystem>
#include <set>

#include "api/progress_bar.h"
#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "checks/coverage.h"
#include "checks/dbt/dbt_suite.h"
#include "checks/dry_run.h"
#include "checks/runner.h"
#include "checks/starter/starter.h"
#include "checks/suite.h"
#include "checks/webhook.h"
#include "history/changes.h"
#include "report/html_report.h"
#include "report/outputs.h"
#include "report/suite_reports.h"
#include "server/accepted_rows.h"
#include "server/serve.h"
#include "values/relaxations.h"

namespace tieout {
namespace {

Suite Load(const std::string& path) {
  return FailingAs<SuiteError>([&] { return Suite::Load(path); });
}

std::vector<const Check*> Select(const Suite& suite, const std::vector<std::string>& patterns) {
  return FailingAs<OptionError>([&] { return suite.Select(patterns); });
}

void DropViewerSamples(const Suite& suite, SuiteResult& run) {
  for (CheckResult& result : run.results) {
    if (result.diff && !std::ranges::find(suite.checks, result.check, &Check::name)->definition["samples"])
      result.diff = std::make_shared<DiffResult>(WithFewerSamples(*result.diff, RunOptions().samples));
  }
}

void AddCoverage(const Suite& suite, const SuiteOptions& options, Context& context, SuiteResult& result) {
  result.coverage = FindCoverage(suite, result.results, context);
  if (options.require_coverage || suite.requires_coverage) result.results.push_back(JudgeCoverage(*result.coverage));
}

std::string DryRun(const std::string& path, bool needs_variables, const std::vector<std::string>& select,
                   TerminalStyle style) {
  const Suite suite = FailingAs<SuiteError>([&] { return Suite::Load(path, needs_variables); });
  FailingAs<SuiteError>([&] { CheckExpressions(suite); });
  const std::vector<const Check*> checks = Select(suite, select);
  Screen screen(style);
  screen.Prose({{"VALID", Ink::kSuccess}, {"  "}},
               {fmt::format("{}: {} would run; no table was opened", suite.path, Counted(checks.size(), "check"))});
  std::vector<std::vector<Span>> rows = {{{"check"}, {"type"}, {"target"}, {"reference"}}};
  for (const Check* check : checks) {
    std::vector<Span>& row = rows.emplace_back(std::vector<Span>{{check->name}, {check->type->name}});
    for (const Side side : kSides) {
      if (const auto& source = check->tables[side].source)
        row.push_back({source->name + ": " + SomeOf(check->datasets[side], 2)});
    }
  }
  screen.Gap();
  screen.Table(rows, "llll");
  return screen.text();
}

struct Selection {
  const Suite* suite;
  std::vector<const Check*> checks;
  bool lists_coverage = false;
  std::vector<std::string> remarks = {};
  /// These checks were made through the server, which also keeps their accepted rows.
  std::set<std::string> server_checks = {};
};

std::string StorePathOf(const Suite& suite, const SuiteOptions& options) {
  return options.store.empty() ? Suite::DefaultStore(suite.path) : options.store;
}

std::vector<Check> ChecksKeptFor(const Suite& suite, const SuiteOptions& options, const Context& context) {
  if (options.no_store && options.server_checks)
    throw OptionError(Message::Format("{} needs the history; leave out {}", "server-checks"_option, "no-store"_option));
  std::error_code error;
  // A history that cannot be looked at may hold checks, so opening it is left to fail.
  if (options.no_store || (!std::filesystem::exists(StorePathOf(suite, options), error) && !error)) return {};
  HistoryStore store(StorePathOf(suite, options), HistoryStore::IfMissing::kFail);
  return ServerChecksOf(suite, store, context);
}

SuiteRun RunAndDeliver(const Selection& selection, const SuiteOptions& options, Job& job) {
  if (options.no_store && !options.store.empty())
    throw OptionError(Message::Format("{} and {} contradict each other; give one", "store"_option, "no-store"_option));
  RunOptions running{.suite = {}, .jobs = options.jobs};
  if (!options.timeout.empty())
    running.timeout_seconds = FailingAs<OptionError>([&] { return ParseSeconds("timeout"_option, options.timeout); });
  const Suite& suite = *selection.suite;

  const std::string store_path = StorePathOf(suite, options);
  const ReportPaths& paths = options.reports;
  SuiteResult result;
  SuiteRun run;
  std::string page;
  Outputs outputs({suite.path, store_path});
  outputs.Add("json"_option, paths.json, [&] { return run.json; });
  outputs.Add("html"_option, paths.html, [&] { return std::move(page); });
  outputs.Add("markdown"_option, paths.markdown, [&] { return MarkdownReport(result); });
  outputs.Add("junit"_option, paths.junit, [&] { return JunitReport(result); });
  if (paths.print) outputs.AddDefault([&] { return TerminalReport(result, TerminalStyle::Of(STDOUT_FILENO)); });
  const std::unique_ptr<HistoryStore> store =
      options.no_store ? nullptr : std::make_unique<HistoryStore>(store_path, HistoryStore::IfMissing::kCreate);
  running.suite = suite.name;
  running.store = store.get();
  if (store && !selection.server_checks.empty()) {
    running.adjust_diff = [&](const std::string& name, DiffSpec& spec, Context& context) {
      if (selection.server_checks.contains(name)) WithAcceptedRows(suite.name, *store)(name, spec, context);
    };
  }
  running.is_whole_suite = options.select.empty();
  if (!paths.html.empty()) running.samples = kViewerSamples;
  {
    const ProgressBar bar(job);
    result = RunChecks(selection.checks, running, job.context());
    if (selection.lists_coverage || options.require_coverage) AddCoverage(suite, options, job.context(), result);
  }
  result.remarks = selection.remarks;
  result.suite_sha256 = suite.sha256;
  for (const std::shared_ptr<const Datasource>& source : suite.datasources)
    result.sources.push_back({source->name, source->type, MaskUrl(source->address)});
  if (store) MarkChanges(*store, result);

  if (!paths.html.empty()) {
    page = HtmlReport(result);
    DropViewerSamples(suite, result);
  }
  run.text = TerminalReport(result, {});
  run.json = JsonReport(result);

  // A run may have taken an hour, so a failure to deliver its results to one place must not stop the others.
  const auto attempt = [&](const std::function<void()>& deliver) {
    try {
      deliver();
    } catch (const Error& error) {
      run.errors.emplace_back(error.what());
    }
  };
  if (store) attempt([&] { store->Save(result); });
  attempt([&] { outputs.Commit(); });
  if (result.outcome() != Outcome::kPass && !suite.webhook.empty() && !options.no_webhook)
    attempt([&] { PostToWebhook(suite.webhook, SlackMessage(result)); });
  for (const CheckResult& check : result.results) {
    if (check.outcome == Outcome::kError) run.errors.push_back(check.name + ": " + check.message);
  }
  run.warnings = WarningsOf(result);
  run.passed = run.errors.empty() && result.outcome() == Outcome::kPass;
  return run;
}

}  // namespace

std::string DescribeSuite(const std::string& path, const std::vector<std::string>& select, TerminalStyle style) {
  return DryRun(path, /*needs_variables=*/true, select, style);
}

std::string DescribeSuiteWithoutSecrets(const std::string& path, const std::vector<std::string>& select,
                                        TerminalStyle style) {
  return DryRun(path, /*needs_variables=*/false, select, style);
}

SuiteRun RunSuite(const std::string& path, const SuiteOptions& options, Job& job) {
  Suite suite = Load(path);
  Selection selection{.suite = &suite, .checks = {}, .lists_coverage = options.select.empty()};
  std::vector<std::string> passed_over;
  for (Check& check : ChecksKeptFor(suite, options, job.context())) {
    if (options.server_checks || !options.select.empty()) {
      selection.server_checks.insert(check.name);
      suite.checks.push_back(std::move(check));
    } else {
      passed_over.push_back(check.name);
    }
  }
  if (!passed_over.empty())
    selection.remarks.push_back(fmt::format("{} made in the server's pages did not run: {}; {} runs them too",
                                            Counted(passed_over.size(), "check"), SomeOf(passed_over),
                                            "server-checks"_option));
  selection.checks = Select(suite, options.select);
  return RunAndDeliver(selection, options, job);
}

SuiteRun RunDbt(const DbtOptions& project, const SuiteOptions& options, Job& job) {
  const DbtSuite drafted = FailingAs<SuiteError>([&] { return DbtSuite::Draft(project); });
  OutputFile file(drafted.path);
  file.Write(drafted.yaml);
  file.Commit();
  const Suite suite =
      FailingAs<SuiteError>([&] { return Suite::Load(drafted.path, /*needs_variables=*/true, drafted.variables); });
  SuiteOptions running = options;
  running.no_store |= options.store.empty();
  const bool has_checks = std::ranges::any_of(suite.checks, &Check::is_enabled);
  return RunAndDeliver({.suite = &suite,
                        .checks = has_checks ? Select(suite, options.select) : std::vector<const Check*>(),
                        .remarks = drafted.remarks},
                       running, job);
}

void ServeSuite(const std::string& path, const ServerOptions& options, const std::function<void(int)>& on_ready,
                Job& job) {
  if (options.token.empty()) throw OptionError("the server's token is empty; give it a long random text");
  ServerOptions resolved = options;
  if (resolved.store.empty()) resolved.store = Suite::DefaultStore(path);
  Serve(Load(path), resolved, on_ready, job.context());
}

StarterSuite DraftSuite(const std::string& target, const std::string& reference, const std::string& suite_path,
                        Job& job) {
  return DraftSuite(target, reference, suite_path, /*explain=*/false, job);
}

StarterSuite DraftSuite(const std::string& target, const std::string& reference, const std::string& suite_path,
                        bool explain, Job& job) {
  const ProgressBar bar(job);
  return StarterFor({target, reference}, suite_path, explain, job.context());
}

}  // namespace tieout
