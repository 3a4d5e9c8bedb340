#pragma once

#include <optional>
#include <vector>

#include "match/table_pair.h"
#include "plan/inputs.h"
#include "plan/plan.h"
#include "result/collector.h"

namespace tieout {

/// Runs the steps of a diff before and after its rows are matched: it opens the tables, plans, and builds the result.
class DiffRun {
 public:
  /// The observers see every flagged row.
  DiffRun(const DiffSpec& spec, Context& context, std::vector<RowObserver*> observers);

  const Pairing& pairing() const { return plan_.pairing; }
  TablePair tables() const { return {.sources = inputs_.compared_sources(), .pairing = &plan_.pairing}; }
  Collector& collector() { return *collector_; }
  /// Returns how many rows the filters removed. It is valid once the whole side has been read.
  uint64_t FilteredRows(Side side) const { return inputs_.transformed[side]->filtered_rows(); }
  /// Returns how many of each table's first rows `Finish` may read.
  size_t HeadRows() const;

  /// Builds the result. Call it once every row has reached the collector.
  DiffResult Finish();

 private:
  std::vector<size_t> ChooseKey();
  void Fetch(const std::vector<size_t>& also);
  void AdaptSources();
  std::vector<int> ComparedFields(Side side) const;
  void RefuseRepeatedKeys() const;
  void Conclude();
  void DescribeSide(Side side);

  Context* context_;
  std::vector<RowObserver*> observers_;
  DiffResult result_;
  CheckedSpec checked_;
  Inputs inputs_;
  DiffSpec spec_;
  ColumnMapping mapping_;
  ColumnRoles roles_;
  /// The fields that can be read, once the sources have been fetched. `ChooseKey` may set it, so it precedes `key_`.
  std::optional<Both<std::vector<int>>> readable_;
  std::vector<size_t> key_;
  Plan plan_;
  std::optional<Collector> collector_;
};

}  // namespace tieout
