#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tieout/diff.h"

namespace tieout {

/// Does one process's part of a diff whose rows Spark shuffles among many. It serves `tieout.spark`, and unlike the
/// other headers it may change in any release.
///
/// Rows are routed into parcels by the hash of their key. The task that gets all parcels of a partition matches them
/// and saves a partial result. Partial results merge in any order and grouping, and the last merge finishes the diff.
class SparkTask {
 public:
  /// All tasks of one diff must agree on these.
  struct Shared {
    uint64_t seed = 0;
    /// `current_timestamp()` gives this, in microseconds since 1970.
    int64_t now = 0;
    /// A profile needs what `FrequentChangeSets` returned in an earlier pass without a profile.
    std::vector<std::string> frequent_change_sets;
  };

  struct Routed {
    /// There is one parcel for each partition.
    std::vector<std::string> parcels;
    uint64_t filtered = 0;
    /// These are the numbers of the first rows that pass the filters.
    std::vector<uint64_t> head;
  };

  struct ComparedColumn {
    /// These are its places in the two tables.
    int left = 0;
    int right = 0;
    /// Is true if the column helps to decide which rows are partners.
    bool identifies = false;
  };

  /// Both tables must be frames. A task that routes is given the rows to route. A task that matches or merges is given
  /// no rows, and the task that finishes is given each side's first `head_rows()`. The job must outlive the task.
  SparkTask(const Table& left, const Table& right, const DiffOptions& options, Shared shared, Job& job);
  SparkTask(const SparkTask&) = delete;
  SparkTask& operator=(const SparkTask&) = delete;
  ~SparkTask();

  size_t head_rows() const;
  /// Returns the compared columns, or none if rows are matched under a relaxation, which no hash of Spark's follows.
  std::vector<ComparedColumn> ExactlyMatchedColumns() const;
  /// Sorts one table's rows into parcels. `side` is 0 for the left table and 1 for the right.
  Routed Route(size_t side, size_t partitions, size_t head_rows);

  void AddParcel(std::string_view parcel);
  /// Matches the rows of the parcels. Call it after the last `AddParcel`.
  void Match();
  void Merge(std::string_view partial);
  /// Counts pairs that Spark has proven identical.
  void AddIdentical(uint64_t pairs);

  // A task ends with one of these.
  std::string Save();
  std::vector<std::string> FrequentChangeSets();
  /// Returns the flagged rows. It needs `DiffOptions::keep_rows`.
  Frame Differences();
  Result Finish(uint64_t left_filtered, uint64_t right_filtered);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tieout
