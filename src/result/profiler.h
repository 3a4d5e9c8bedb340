#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/bucket.h"
#include "compare/row_codec.h"
#include "result/change_sets.h"
#include "result/delta_describer.h"
#include "result/result_budget.h"

namespace tieout {

/// Builds the `Profile`, which describes each part of a diff. All workers share one profiler.
///
/// The most frequent change sets are known only at the end, so changed rows are set aside, on disk if need be, and
/// described then.
class Profiler {
 public:
  Profiler(const Pairing& pairing, ResultBudget& budget, Context& context);

  void AddPairs(size_t worker, const Both<Batch>& rows, const ChangeMasks& masks, const RowList& changed);
  void AddUnpaired(size_t worker, Side side, const Batch& rows);
  /// Saves or loads the state, as `Collector::Transfer` does. `listed` is what `Listed` returned for the whole diff.
  void Transfer(Archive& archive, const std::vector<std::string>& listed);
  static std::vector<std::string> Listed(const ChangeSetCounter::Ranked& ranked);
  Profile Finish(const ChangeSetCounter::Ranked& ranked);

 private:
  /// Describes a set of rows of one side, with a describer for each compared column.
  struct RowsDescriber {
    uint64_t count = 0;
    std::vector<Describer> columns;

    void Transfer(Archive& archive) { archive(count, columns); }
  };
  struct alignas(64) Local {
    /// The right side is described only in columns where a relaxation lets it differ from the left.
    Both<RowsDescriber> equal;
    Both<RowsDescriber> unpaired;
    ResultBudget::Share share;

    void Merge(Local other);
  };
  using Deltas = std::vector<DeltaDescriber>;

  void Describe(Side side, const Batch& rows, const RowList& picked, bool relaxed_only, RowsDescriber& describer,
                ResultBudget::Share& share) const;
  void DescribeChanged(std::string_view mask, const Both<std::vector<RowRecord>>& records, Deltas& deltas,
                       ResultBudget::Share& share) const;
  /// Calls `visit` once for each listed change set, and passes the other sets in several parts under an empty mask.
  /// Workers call `visit` concurrently.
  void DrainChanged(const std::vector<std::string>& listed,
                    const std::function<void(const std::string& mask, Deltas)>& visit);
  Local& MergeLocals();
  void DescribeChangeSets(const ChangeSetCounter::Ranked& ranked, Deltas& all, Profile& profile);
  Profile::Rows Summarize(Side side, const RowsDescriber& describer) const;
  std::vector<ColumnDelta> Summarize(const Deltas& deltas) const;

  const Pairing* pairing_;
  Context* context_;
  /// Each holder of describers takes a copy of this.
  ResultBudget::Share empty_share_;
  size_t columns_;
  /// This memory is never touched. It makes the pool spill sooner, which leaves room for the describers.
  BlockPool::Memory reserved_;
  Both<RowCodec> codecs_;
  std::vector<Local> locals_;
  /// Holds a mask, a left record and a right record for each changed row, partitioned by mask.
  Partitions changed_;
  /// Holds what `DrainChanged` produced for the changed rows of other processes.
  std::map<std::string, Deltas> loaded_;
};

}  // namespace tieout
