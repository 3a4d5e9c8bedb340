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
#include "plan/diff_spec.h"
#include "result/suite_result.h"

namespace tieout {

/// Describes one dataset of a datasource, as a check sees it.
struct CheckTable {
  std::shared_ptr<const Datasource> source;
  std::string dataset;
  /// The filter is empty if all rows count.
  std::string filter;
  ReadOptions read;
  /// Whether expressions may go to a database as its own SQL. If not, its rows are fetched.
  bool allows_native_sql = true;
  /// Points to the run's cache of folder listings. It is null outside a run.
  FolderListings* folders = nullptr;
  std::string check_name = {};

  /// Returns what the names of results call this table: the dataset, or "query" if that is a query.
  std::string label() const;
  /// Returns what reports call it: the dataset, or for a query the name of its check.
  std::string title() const;
  Table Spec(Context& context) const;
};

/// Changes the spec of the diff behind the result of that name, just before it runs.
using DiffAdjuster = std::function<void(const std::string& result, DiffSpec&, Context&)>;

/// Holds what a check needs in order to run on one table, or on one pair of tables.
struct Task {
  /// This is the check's name, followed by the table's if the check has several tables.
  std::string name;
  std::string check_name;
  bool is_one_of_many = false;
  /// This many sample rows are kept unless the check gives its own number.
  size_t samples = 10;
  CheckTable target;
  /// Its `source` is null for a check of one table.
  CheckTable reference;
  Context* context = nullptr;
  /// Returns the last `most` measurements of a result, oldest first. For a type that `runs_last`, they include this
  /// run's.
  std::function<std::vector<StoredResult>(const std::string& name, int64_t most)> history;
  DiffAdjuster adjust_diff = {};
};

/// Runs one task of a check and returns its results, or throws on an error. The runner fills in each result's `check`,
/// `type`, `definition` and `seconds`.
using Measure = std::function<std::vector<CheckResult>(const Task&)>;

struct CheckType {
  enum class Tables : uint8_t { kNone, kOne, kTwo };

  std::string name;
  std::string help;
  Tables tables = Tables::kOne;
  /// These are the type's own keys. `AllKeys` adds those that every check has, and those that name its tables.
  Keys keys;
  /// Builds the `Measure` for a check whose keys are valid. It reports a fault by adding to `problems` or by throwing
  /// an `Error`.
  Measure (*prepare)(const Node& check, Problems& problems);
  /// Whether `filter` covers the reference too, unless that has its own.
  bool shares_filter = false;
  bool runs_last = false;

  /// Returns every type of check. The list is in types/types.cc.
  static const std::vector<CheckType>& All();
  Keys AllKeys() const;
};

/// Returns the keys that `defaults` may have, which are those of all types.
const Keys& DefaultsKeys();

/// Returns whether a table fits one of the patterns, even if it spells the words of its name in another way.
bool IsAmongTables(const std::vector<std::string>& patterns, const std::string& table);

struct SharedRule {
  /// This is its `RuleName`.
  std::string name;
  std::string place;
  bool is_default = false;
};

/// Lists the rules in a diff's definition that name a column, and came from `defaults` unless `all` is true.
std::vector<SharedRule> SharedRulesIn(const Node& definition, bool all);

/// Holds one entry of a suite's `checks`.
struct Check {
  std::string name;
  const CheckType* type = nullptr;
  Node definition;
  bool is_enabled = true;
  std::optional<double> timeout_seconds;
  /// The `dataset` of these tables is empty. Each task fills it in from `datasets`.
  Both<CheckTable> tables;
  /// The datasets of the two sides pair by position, unless they are patterns.
  Both<std::vector<std::string>> datasets;
  /// Whether the datasets are patterns for the tables of the datasources, which then pair by name.
  bool lists_tables = false;
  Measure measure;

  bool has_many_tables() const { return lists_tables || datasets[kLeft].size() > 1; }

  using Datasources = std::vector<std::shared_ptr<const Datasource>>;
  static std::optional<Check> Parse(const Node& node, const Datasources& datasources, Problems& problems);
};

/// Returns whether a result's name is the check's name, or begins with it and an underscore.
inline bool IsResultNameOf(const std::string& result, const std::string& check) {
  return (result + "_").starts_with(check + "_");
}

}  // namespace tieout
