#pragma once

#include <optional>
#include <vector>

#include "match/table_pair.h"
#include "plan/inputs.h"
#include "plan/plan.h"
#include "result/collector.h"

namespace tieout {

class Acceptance;
class Repair;

/// Runs the steps of a diff before and after its rows are matched: it opens the tables, plans, and builds the result.
class DiffRun {
 public:
  /// Opens both tables and pairs their columns. It fetches no rows from a database.
  DiffRun(const DiffSpec& spec, Context& context);
  DiffRun(const DiffRun&) = delete;
  DiffRun& operator=(const DiffRun&) = delete;
  ~DiffRun();

  /// Chooses the key, makes the plan, and fetches the columns that the plan needs. The observers will see every flagged
  /// row. Call it once, before all that follows.
  void Start(std::vector<RowObserver*> observers);

  const Pairing& pairing() const { return plan_.pairing; }
  /// Returns the spec with its tables opened and its rules fitted to them.
  const DiffSpec& spec() const { return spec_; }
  const Inputs& inputs() const { return inputs_; }
  const ColumnRoles& roles() const { return roles_; }
  TablePair tables() const { return {.sources = inputs_.compared_sources(), .pairing = &plan_.pairing}; }
  Collector& collector() { return *collector_; }
  /// Returns how many rows the filters removed. It is valid once the whole side has been read.
  uint64_t FilteredRows(Side side) const { return inputs_.transformed[side]->filtered_rows(); }
  /// Returns how many of each table's first rows `Finish` may read.
  size_t HeadRows() const;

  /// Reads both tables, and takes every row to the collector.
  void CompareRows();

  /// Builds the result. Call it once every row has reached the collector.
  DiffResult Finish();
  /// Works like `Finish`, but leaves out the advice, the previews and the sources' notes.
  DiffResult FinishCounts();

 private:
  std::vector<size_t> ChooseKey();
  void PlanFetch(const std::vector<size_t>& also);
  void FetchRows();
  std::optional<Message> ObstacleToChecksums() const;
  bool ChecksumsWouldHelp() const;
  /// Returns false if every row must be fetched after all.
  bool SieveInDatabases();
  void Recheck();
  void AdaptSources();
  void Count();
  void Close();
  std::vector<int> ComparedFields(Side side) const;
  void RefuseRepeatedKeys() const;
  void SetVerdict();
  bool IsPreviewed(size_t entry) const;
  void DescribeSide(Side side);

  Context* context_;
  std::vector<RowObserver*> observers_;
  DiffResult result_;
  CheckedSpec checked_;
  DiffSpec spec_;
  Inputs inputs_;
  ColumnMapping mapping_;
  ColumnRoles roles_;
  ComputedColumns computed_;
  /// Is true if this run read all rows itself.
  bool has_compared_ = false;
  /// The fields that can be read, once the sources have been fetched.
  std::optional<Both<std::vector<int>>> readable_;
  Both<FetchRequest> fetches_;
  bool has_searched_key_ = false;
  bool was_fetch_slow_ = false;
  /// This is set if checksums have taken pairs out of the compared sources. `grouped_` then has all rows for `--by`.
  std::optional<uint64_t> identical_pairs_;
  std::shared_ptr<Source> grouped_;
  /// If rows were read again, this many of the compared pairs were equal before.
  std::optional<uint64_t> equal_at_first_;
  Plan plan_;
  std::unique_ptr<Repair> repair_;
  std::unique_ptr<Acceptance> acceptance_;
  std::optional<Collector> collector_;
};

}  // namespace tieout
