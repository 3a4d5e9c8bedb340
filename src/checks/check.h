#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/context.h"
#include "checks/datasource.h"
#include "checks/keys.h"
#include "history/store.h"
#include "result/suite_result.h"

namespace tieout {

/// One dataset of a datasource, as a check sees it.
struct CheckTable {
  std::shared_ptr<const Datasource> source;
  std::string dataset;
  /// Empty for none.
  std::string filter;
  ReadOptions read;
  /// Whether expressions may go to a database as its own SQL. If not, its rows are fetched.
  bool allows_native_sql = true;
  /// The run's, or null outside a run.
  FolderListings* folders = nullptr;

  /// For the names of results: the dataset, unless that is a query.
  std::string label() const;
  Table Spec(Context& context) const;
};

/// What one task of a check is about, and what it may use.
struct Task {
  /// The check's name, and the table's after it if the check has several.
  std::string name;
  std::string check_name;
  bool ignores_absent_columns = false;
  /// For a check that does not say how many rows to keep.
  size_t samples = 10;
  CheckTable target;
  /// Its `source` is null for a check of one table.
  CheckTable reference;
  Context* context = nullptr;
  /// The last few measurements of a result, oldest first. For a type that `runs_last`, this run's is among them.
  std::function<std::vector<StoredResult>(const std::string& name, int64_t most)> history;
};

/// It sets all of a result but what the runner knows: `check`, `type`, `definition` and `seconds`. An error is thrown.
using Measure = std::function<std::vector<CheckResult>(const Task&)>;

struct CheckType {
  enum class Tables : uint8_t { kNone, kOne, kTwo };

  std::string name;
  std::string help;
  Tables tables = Tables::kOne;
  /// Beside those that all checks, or all with so many tables, have.
  Keys keys;
  /// Is given a check whose keys are valid. It may throw an `Error` too, which is placed at the check's first line.
  Measure (*prepare)(const Node& check, Problems& problems);
  /// Whether `filter` covers the reference too, unless that has its own.
  bool shares_filter = false;
  bool runs_last = false;

  /// The list is in types/types.cc.
  static const std::vector<CheckType>& All();
  Keys AllKeys() const;
};

/// One entry of a suite's `checks`.
struct Check {
  std::string name;
  const CheckType* type = nullptr;
  Node definition;
  bool is_enabled = true;
  std::optional<double> timeout_seconds;
  /// Without their datasets.
  Both<CheckTable> tables;
  /// Paired by position. Just "*" stands for all.
  Both<std::vector<std::string>> datasets;
  Measure measure;

  using Datasources = std::vector<std::shared_ptr<const Datasource>>;
  static std::optional<Check> Parse(const Node& node, const Datasources& datasources, Problems& problems);
};

/// Whether a result's name is that of the check, or begins with it and an underscore.
inline bool MayComeFrom(const std::string& result, const std::string& check) {
  return (result + "_").starts_with(check + "_");
}

}  // namespace tieout
