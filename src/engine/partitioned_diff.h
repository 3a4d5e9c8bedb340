#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/diff_run.h"
#include "match/row_store.h"

namespace tieout {

/// Performs one process's part of a diff whose rows are shuffled among many processes, for instance by Spark.
///
/// Rows are routed into parcels by the hash of their key. The process that gets all parcels of a partition matches them
/// and saves a partial result. Partial results merge in any order and grouping, and the last merge finishes. Every
/// process must have the same options, column types, `DiffSpec::now` and seed. The spec's tables are frames. They hold
/// the rows when routing, no rows when matching or merging, and the first `head_rows()` rows when finishing.
class PartitionedDiff {
 public:
  struct Routed {
    /// Holds one parcel for each partition.
    std::vector<std::string> parcels;
    uint64_t filtered = 0;
    /// The numbers of the first rows that pass the filters.
    std::vector<uint64_t> head;
  };

  /// `commonest` is what `CommonestChangeSets` gave in a pass without a profile. Only a profile needs it.
  PartitionedDiff(const DiffSpec& spec, std::vector<std::string> commonest, Context& context,
                  const std::vector<RowObserver*>& observers);

  size_t head_rows() const { return run_.HeadRows(); }
  Routed Route(Side side, size_t partitions, size_t head_rows);

  void AddParcel(std::string_view parcel);
  /// Matches the rows. Call it after the last `AddParcel`.
  void Match();
  void Merge(std::string_view partial);

  // One of these three must be the last call.
  std::string Save();
  std::vector<std::string> CommonestChangeSets() { return run_.collector().CommonestChangeSets(); }
  DiffResult Finish(const Both<uint64_t>& filtered);

 private:
  Both<Table> tables_;
  std::vector<std::string> commonest_;
  Context* context_;
  DiffRun run_;
  RowStore store_;
};

}  // namespace tieout
