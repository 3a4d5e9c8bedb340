#include "server/repairs.h"

#include <algorithm>
#include <mutex>

#include "checks/runner.h"
#include "server/accepted_rows.h"

namespace tieout {
namespace {

class Repairs {
 public:
  Repairs(std::string suite, HistoryStore& store, const QualityChecks& checks, Context& context)
      : suite_(std::move(suite)), store_(&store), checks_(&checks), context_(&context) {}

  std::shared_ptr<File> Script(const Request& request) {
    const auto [result, check] = CheckOf(request.id);
    const std::optional<std::string> fixes = request.OneText("sql_fixes");
    const std::optional<std::string> dialect = request.OneText("sql_dialect");
    const std::optional<std::string> table = request.OneText("sql_table");
    // Each comparison may take the whole memory budget.
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) throw HttpError(409, "another repair script is being written; try again when it is done");
    const auto script = std::make_shared<TempFile>(context_->temp_directory(), "the repair script");
    const auto adjust = [&](const std::string& name, DiffSpec& spec, Context& context) {
      WithAcceptedRows(suite_, *store_)(name, spec, context);
      // A download writes none of the check's own files.
      spec.export_rows = spec.export_cells = spec.write_accepted = spec.sql = "";
      spec.explain = spec.profile = false;
      spec.script_sink = [&](std::string_view bytes) { script->Append(bytes); };
      spec.sql_fixes = fixes.value_or(spec.sql_fixes);
      spec.sql_dialect = dialect.value_or(spec.sql_dialect);
      spec.sql_table = table.value_or(spec.sql_table);
    };
    const SuiteResult run =
        RunChecks({&check}, {.suite = suite_, .samples = 0, .adjust_diff = adjust, .only_result = result}, *context_);
    if (run.results.empty()) throw HttpError(409, "the check no longer compares this table");
    if (!run.results[0].diff) throw HttpError::Invalid({{"query", run.results[0].message}});
    return script;
  }

 private:
  /// Returns the name of an anomaly's result, and its check as it is now.
  std::pair<std::string, Check> CheckOf(int64_t anomaly) const {
    std::optional<std::string> result;
    int64_t check_id = 0;
    store_->With([&](Connection& connection) {
      connection.Run(
          "SELECT results.name, c.id FROM anomalies JOIN results ON results.id = result_id JOIN runs ON runs.id = "
          "run_id "
          "LEFT JOIN quality_checks c ON c.suite = runs.suite AND c.name = check_name WHERE runs.suite = ? AND "
          "anomalies.id = ?",
          {suite_, anomaly}, [&](Connection::Row row) {
            result = row.Text();
            check_id = row.Integer();
          });
    });
    if (!result) throw HttpError::NotFound("anomaly", anomaly);
    std::optional<Check> check = checks_->Find(check_id);
    if (!check) throw HttpError(409, "the check of this anomaly no longer exists");
    if (const Node& problem = check->definition["problem"])
      throw HttpError(409, "the check cannot run: " + problem.text);
    if (std::ranges::count(check->type->keys, "sql", &Key::name) == 0)
      throw HttpError(409, "only a check that compares rows has a repair");
    return {std::move(*result), std::move(*check)};
  }

  std::string suite_;
  HistoryStore* store_;
  const QualityChecks* checks_;
  Context* context_;
  std::mutex mutex_;
};

}  // namespace

Routes RepairRoutes(const std::string& suite, HistoryStore& store, const QualityChecks& checks, Context& context) {
  return {{.method = "GET",
           .path = "/anomalies/{id}/repair",
           .summary = "Compare its tables again, and get the SQL that repairs them",
           .handle = {},
           .parameters = {"sql_fixes", "sql_dialect", "sql_table"},
           .download = std::bind_front(&Repairs::Script, std::make_shared<Repairs>(suite, store, checks, context))}};
}

}  // namespace tieout
