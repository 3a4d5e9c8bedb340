#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/diff_run.h"
#include "match/row_store.h"
#include "tieout/spark.h"

namespace tieout {

/// Does one process's part of a diff whose rows are shuffled among many. `SparkTask` describes the steps.
class PartitionedDiff {
 public:
  using Routed = SparkTask::Routed;

  /// `frequent_change_sets` is what `FrequentChangeSets` gave in a pass without a profile. Only a profile needs it.
  PartitionedDiff(const DiffSpec& spec, std::vector<std::string> frequent_change_sets, Context& context,
                  const std::vector<RowObserver*>& observers);

  /// Returns how many of a table's first rows the result needs, for its preview and its hints.
  size_t head_rows() const { return run_.HeadRows(); }
  std::vector<SparkTask::ComparedColumn> ExactlyMatchedColumns() const;
  Routed Route(Side side, size_t partitions, size_t head_rows);

  void AddParcel(std::string_view parcel);
  /// Matches the rows. Call it after the last `AddParcel`.
  void Match();
  void Merge(std::string_view partial);
  void AddIdentical(uint64_t pairs) { run_.collector().AddIdentical(0, pairs); }

  // One of these three must be the last call.
  std::string Save();
  std::vector<std::string> FrequentChangeSets() { return run_.collector().FrequentChangeSets(); }
  DiffResult Finish(const Both<uint64_t>& filtered);

 private:
  Both<Table> tables_;
  std::vector<std::string> commonest_;
  Context* context_;
  DiffRun run_;
  std::optional<RowStore> store_;
};

}  // namespace tieout
