#include "history/store.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <ctime>
#include <filesystem>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "history/schema.h"
#include "report/json_values.h"
#include "values/calendar.h"

namespace tieout {
namespace {

std::string Prepared(const std::string& path, HistoryStore::IfMissing if_missing) {
  std::error_code error;
  if (std::filesystem::exists(path, error)) return path;
  if (error)
    Fail("{}: cannot use this history: {}; check the file and its disk, or name another with {}", path,
         AsciiLower(error.message()), "store"_option);
  if (if_missing == HistoryStore::IfMissing::kFail)
    Fail("there is no history at {}; `tieout run` makes one beside its suite, so go there or name it with {}", path,
         "store"_option);
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), error);
  // Only the owner may read the file, because it will hold sample rows from the tables.
  if (!Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)))
    Fail("cannot create the history {}: {}; name another file with {}, or pass {}", path, SystemReason(),
         "store"_option, "no-store"_option);
  return path;
}

}  // namespace

std::optional<std::string> StoredResult::Figure(const std::string& figure) const {
  const Json found = Json::parse(figures, nullptr, /*allow_exceptions=*/false);
  return found.contains(figure) && found[figure].is_string() ? std::optional(found[figure].get<std::string>())
                                                             : std::nullopt;
}

HistoryStore::HistoryStore(const std::string& path, IfMissing if_missing) : connection_(Prepared(path, if_missing)) {
  Migrate(connection_);
}

int64_t HistoryStore::Save(const SuiteResult& run, const std::function<void(Connection&, int64_t)>& also) {
  const auto count = [&](Outcome outcome) { return static_cast<int64_t>(run.Count(outcome)); };
  const std::scoped_lock lock(mutex_);
  int64_t id = 0;
  connection_.Transact([&] {
    id = connection_.Integer(
        "INSERT INTO runs (suite, started_at, seconds, passed, failed, errors) VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
        {run.suite, run.started_at, run.seconds, count(Outcome::kPass), count(Outcome::kFail), count(Outcome::kError)});
    for (const CheckResult& result : run.results) {
      const int64_t result_id = connection_.Integer(
          "INSERT INTO results (run_id, name, check_name, type, status, value, expected, message, figures, seconds) "
          "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
          {id, result.name, result.check, result.type, std::string(NameOf(result.outcome)), result.value.text,
           result.expected, result.message, RowJson(result.figures).dump(), result.seconds});
      if (result.outcome != Outcome::kFail) continue;
      connection_.Run("INSERT INTO anomalies (result_id, definition, details) VALUES (?, ?, ?)",
                      {result_id, result.definition, CheckResultJson(result).dump()});
    }
    if (also) also(connection_, id);
  });
  return id;
}

std::vector<StoredRun> HistoryStore::Runs(const std::string& suite, int64_t most) {
  const std::scoped_lock lock(mutex_);
  std::vector<StoredRun> runs = connection_.Rows(
      "SELECT id, suite, started_at, seconds, passed, failed, errors FROM runs WHERE ?1 IN ('', suite) ORDER BY id "
      "DESC LIMIT ?2",
      {suite, most}, [](Connection::Row row) {
        return StoredRun{row.Integer(), row.Text(),    row.Text(),   row.Real(),
                         row.Integer(), row.Integer(), row.Integer()};
      });
  std::ranges::reverse(runs);
  return runs;
}

std::vector<StoredResult> HistoryStore::Results(const std::string& condition,
                                                std::vector<Connection::Parameter> parameters, int64_t most) {
  const std::scoped_lock lock(mutex_);
  parameters.emplace_back(most);
  std::vector<StoredResult> results = connection_.Rows(
      "SELECT run_id, suite, started_at, name, type, status, value, expected, message, figures, anomalies.id, "
      "check_name "
      "FROM results JOIN runs ON runs.id = run_id LEFT JOIN anomalies ON result_id = results.id WHERE " +
          condition + " ORDER BY run_id DESC, results.id DESC LIMIT ?",
      parameters, [](Connection::Row row) {
        return StoredResult{row.Integer(),    row.Text(), row.Text(), row.Text(), row.Text(),    row.Text(),
                            row.TextOrNull(), row.Text(), row.Text(), row.Text(), row.Integer(), row.Text()};
      });
  std::ranges::reverse(results);
  return results;
}

std::vector<StoredResult> HistoryStore::ResultsOf(int64_t run) { return Results("run_id = ?", {run}, INT64_MAX); }

std::vector<StoredResult> HistoryStore::Trend(const std::string& suite, const std::string& name, int64_t most) {
  return Results("? IN ('', suite) AND name = ?", {suite, name}, most);
}

std::vector<StoredResult> HistoryStore::Measurements(const std::string& suite, const std::string& name, int64_t most) {
  return Results("? IN ('', suite) AND name = ? AND status <> 'error'", {suite, name}, most);
}

std::vector<std::string> HistoryStore::ResultNames() {
  const std::scoped_lock lock(mutex_);
  return connection_.Rows("SELECT DISTINCT name FROM results ORDER BY name", {},
                          [](Connection::Row row) { return row.Text(); });
}

std::pair<std::string, std::string> HistoryStore::AnomalyDetails(int64_t anomaly) {
  const std::scoped_lock lock(mutex_);
  std::pair<std::string, std::string> found = {"null", "null"};
  connection_.Run("SELECT definition, details FROM anomalies WHERE id = ?", {anomaly}, [&](Connection::Row row) {
    found.first = row.Text();
    found.second = row.Text();
  });
  return found;
}

int64_t HistoryStore::Prune(const std::string& suite, const std::string& before, int64_t keep) {
  const std::scoped_lock lock(mutex_);
  connection_.Run(
      "DELETE FROM runs WHERE ?1 IN ('', suite) AND (?2 = '' OR started_at < ?2) AND id IN "
      "(SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY suite ORDER BY id DESC) AS age FROM runs) WHERE age "
      "> ?3)",
      {suite, before, keep});
  const int64_t deleted = connection_.Integer("SELECT changes()");
  // Without VACUUM, the deleted sample rows would stay in the file's free pages.
  if (deleted > 0) connection_.RunScript("VACUUM");
  return deleted;
}

std::string TimeAgo(int64_t seconds) {
  std::string time = PrintTimestamp(Decimal(std::time(nullptr) - seconds)) + "Z";
  std::ranges::replace(time, ' ', 'T');
  return time;
}

}  // namespace tieout
