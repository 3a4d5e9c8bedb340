#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "history/connection.h"
#include "result/suite_result.h"

namespace tieout {

struct StoredRun {
  int64_t id = 0;
  std::string suite;
  std::string started_at;
  double seconds = 0;
  int64_t passed = 0;
  int64_t failed = 0;
  int64_t errors = 0;
};

struct StoredResult {
  int64_t run = 0;
  std::string suite;
  std::string started_at;
  std::string name;
  std::string type;
  std::string status;
  std::optional<std::string> value;
  std::string expected;
  std::string message;
  /// The figures are stored as a JSON object.
  std::string figures;
  /// The id of the anomaly, or 0 if the result did not fail.
  int64_t anomaly = 0;
  std::string check = {};

  std::optional<std::string> Figure(const std::string& figure) const;
};

/// Stores suite runs in the history database. It is thread-safe, and any number of processes may share its file.
class HistoryStore {
 public:
  enum class IfMissing : uint8_t { kCreate, kFail };

  HistoryStore(const std::string& path, IfMissing if_missing);

  /// Saves a run and returns its id. Each failure is stored as an anomaly. `also` is called with the run's id inside
  /// the same transaction.
  int64_t Save(const SuiteResult& run, const std::function<void(Connection&, int64_t run)>& also = {});

  // These lists are in storage order, and hold the last `most` entries. An empty `suite` matches every suite.
  std::vector<StoredRun> Runs(const std::string& suite, int64_t most);
  std::vector<StoredResult> ResultsOf(int64_t run);
  std::vector<StoredResult> Trend(const std::string& suite, const std::string& name, int64_t most);
  /// Works like `Trend`, but leaves out the results that measured nothing.
  std::vector<StoredResult> Measurements(const std::string& suite, const std::string& name, int64_t most);
  std::vector<std::string> ResultNames();
  /// Returns two JSON texts: the check's definition at the time, and its result with the sample rows.
  std::pair<std::string, std::string> AnomalyDetails(int64_t anomaly);

  /// Deletes the runs that began before `before` (if it is not empty) and are not among their suite's last `keep`.
  /// Returns how many it deleted.
  int64_t Prune(const std::string& suite, const std::string& before, int64_t keep);

  /// Calls `work` with the locked connection, for code that keeps its own tables in the same file.
  template <typename Work>
  auto With(const Work& work) {
    const std::scoped_lock lock(mutex_);
    return work(connection_);
  }

 private:
  std::vector<StoredResult> Results(const std::string& condition, std::vector<Connection::Parameter> parameters,
                                    int64_t most);

  std::mutex mutex_;
  Connection connection_;
};

/// Returns the time `seconds` ago, in the format that the history uses.
std::string TimeAgo(int64_t seconds);

}  // namespace tieout
