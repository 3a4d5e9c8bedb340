#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/context.h"
#include "result/breakdown.h"
#include "result/change_sets.h"
#include "result/column_tally.h"
#include "result/diff_result.h"
#include "result/samples.h"

namespace tieout {

/// Sees every differing row of a flagged status, in no particular order. Workers call it at the same time.
class RowObserver {
 public:
  RowObserver() = default;
  RowObserver(const RowObserver&) = delete;
  RowObserver& operator=(const RowObserver&) = delete;
  virtual ~RowObserver() = default;

  /// Before any row. Both outlive the run.
  virtual void Begin(const Pairing& pairing, Context& context) = 0;
  virtual void OnChanged(size_t worker, const Both<Batch>& rows, const ChangeMasks& masks, const RowList& changed) = 0;
  virtual void OnUnpaired(size_t worker, Side side, const Batch& rows) = 0;
  /// After the last row of a run that went well.
  virtual void End() = 0;
};

struct CollectOptions {
  std::vector<Status> flagged_statuses;
  size_t samples = 0;
  /// The pair to break the counts down by.
  std::optional<size_t> by;
  bool profile = false;
  std::vector<RowObserver*> observers;
};

class Profiler;

/// Takes the fate of each row from the workers, each into a tally of its own, and merges those into the result.
/// No order of rows and no split of them among workers changes that.
class Collector {
 public:
  Collector(const Pairing& pairing, CollectOptions options, Context& context);
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;
  ~Collector();

  /// If so, `AddIdentical` must not be used.
  bool needs_every_row() const { return options_.profile; }
  BreakdownCounter* breakdown() { return breakdown_ ? &*breakdown_ : nullptr; }

  void AddIdentical(size_t worker, uint64_t pairs) { tallies_[worker].equal += pairs; }
  /// The keys of each two rows are equal.
  void AddPairs(size_t worker, const Both<Batch>& rows, const Comparison& comparison);
  /// `contested`: their key repeats, and has rows left over on the other side too.
  void AddUnpaired(size_t worker, Side side, const Batch& rows, bool contested);
  void AddIgnored(size_t worker, Side side, const Batch& rows);
  /// `keys` has one row for each key that repeats on a side, and those keys have `rows` rows.
  void AddRepeatedKeys(size_t worker, Side side, const Batch& keys, uint64_t rows);

  /// Saving takes what was collected to another process, where loading merges it as it would a worker's tally.
  /// A profile also needs the `commonest` change sets of the whole diff, which a run without one tells.
  void Transfer(Archive& archive, const std::vector<std::string>& commonest);
  /// The masks of the change sets that a profile describes one by one. Nothing else can follow it.
  std::vector<std::string> CommonestChangeSets();

  /// Fills in all that depends on the rows.
  void Finish(DiffResult& result);

 private:
  struct RepeatedKey {
    RowOrder order;
    PrintedRow printed;
    bool operator<(const RepeatedKey& other) const { return order < other.order; }
    void Transfer(Archive& archive) { archive(order, printed); }
  };

  struct SideTally {
    uint64_t unpaired = 0;
    uint64_t ignored = 0;
    uint64_t repeated_keys = 0;
    uint64_t repeated_key_rows = 0;
    TopK<RepeatedKey> least_repeated_key{1};
  };

  struct alignas(64) Tally {
    uint64_t equal = 0;
    uint64_t changed = 0;
    uint64_t flagged = 0;
    Both<SideTally> sides;
    std::vector<ColumnTally> columns;
    /// By status.
    std::vector<SampleKeeper> samples;

    void Merge(Tally other);
    void Transfer(Archive& archive);
  };

  Tally EmptyTally() const;
  /// Moves all into the first.
  Tally& MergeTallies();
  bool IsFlagged(Status status) const;
  std::vector<uint64_t> SamplingRanksOf(const Batch& left) const;
  void FinishColumns(const Tally& total, DiffResult& result) const;

  const Pairing* pairing_;
  CollectOptions options_;
  std::vector<Tally> tallies_;
  ChangeSetCounter change_sets_;
  std::optional<BreakdownCounter> breakdown_;
  std::unique_ptr<Profiler> profiler_;
};

}  // namespace tieout
