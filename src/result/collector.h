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
#include "result/examples.h"
#include "result/samples.h"

namespace tieout {

/// Says what other rows have the key of a row that has no partner. Without a key, it says nothing.
enum class KeyCompany : uint8_t {
  kNone,
  /// The key repeats on a side.
  kRepeated,
  /// The key repeats, and also has rows left over on the other side.
  kContested,
};

/// Receives every flagged row, in no particular order. Workers call it concurrently.
class RowObserver {
 public:
  RowObserver() = default;
  RowObserver(const RowObserver&) = delete;
  RowObserver& operator=(const RowObserver&) = delete;
  virtual ~RowObserver() = default;

  /// Returns whether it also receives the differing rows that are not flagged.
  virtual bool sees_every_status() const { return false; }
  /// Is called before the first row. Both arguments outlive the run.
  virtual void Begin(const Pairing& pairing, Context& context) = 0;
  virtual void OnChanged(size_t worker, const Both<Batch>& rows, const ChangeMasks& masks, const RowList& changed) = 0;
  virtual void OnUnpaired(size_t worker, Side side, const Batch& rows) = 0;
  /// Is called in place of `OnUnpaired` for rows whose key repeats on either side.
  virtual void OnUnpairedCopies(size_t worker, Side side, const Batch& rows) { OnUnpaired(worker, side, rows); }
  /// Is called after the last row, but only if the run succeeded.
  virtual void End() = 0;
};

/// Sees the differing rows before they are counted, and returns those that are flagged after all. `is_flagged` says
/// whether their status flags them. Workers call it concurrently.
class RowScreen {
 public:
  RowScreen() = default;
  RowScreen(const RowScreen&) = delete;
  RowScreen& operator=(const RowScreen&) = delete;
  virtual ~RowScreen() = default;

  virtual RowList ScreenChanged(size_t worker, const Both<Batch>& rows, const ChangeMasks& masks,
                                const RowList& changed, bool is_flagged) = 0;
  virtual RowList ScreenUnpaired(size_t worker, Side side, const Batch& rows, bool is_flagged) = 0;
};

struct CollectOptions {
  std::vector<Status> flagged_statuses;
  size_t samples = 0;
  /// Is true if the user asked for this many samples, and so is told when they do not fit in memory.
  bool limits_samples = false;
  bool keeps_examples = false;
  /// The index of the column pair by which the counts are broken down.
  std::optional<size_t> by;
  Side by_side = kLeft;
  bool profile = false;
  std::vector<RowObserver*> observers;
  RowScreen* screen = nullptr;
};

class Profiler;

/// Collects the outcome of each row in one tally per worker, and merges the tallies into the result. The result does
/// not depend on the order of the rows or on how they are divided among workers.
class Collector {
 public:
  Collector(const Pairing& pairing, CollectOptions options, Context& context);
  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;
  ~Collector();

  /// Returns whether equal rows must be passed in too. If so, `AddIdentical` must not be used.
  bool needs_every_row() const { return options_.profile || !pairing_->originals.empty(); }
  /// Returns whether each differing row must be passed in whole, and only once.
  bool has_observers() const {
    return !options_.observers.empty() || options_.screen != nullptr || options_.by_side == kRight ||
           options_.keeps_examples;
  }
  SampleKeeper NewSampleKeeper() { return {*pairing_, options_.samples, options_.limits_samples ? &budget_ : nullptr}; }
  BreakdownCounter* breakdown() { return breakdown_ ? &*breakdown_ : nullptr; }

  void AddIdentical(size_t worker, uint64_t pairs) { tallies_[worker].equal += pairs; }
  /// Adds pairs of rows that have equal keys. Pairs that are not `whole` yield no samples. They need only the columns
  /// that changed, and the left side's keys and breakdown column.
  void AddPairs(size_t worker, const Both<Batch>& rows, const Comparison& comparison, bool whole = true);
  /// Adds rows that have no partner.
  void AddUnpaired(size_t worker, Side side, const Batch& rows, KeyCompany company);
  void AddIgnored(size_t worker, Side side, const Batch& rows);
  /// Records keys that repeat on a side. `keys` has one row for each, and `rows` is how many rows have those keys.
  void AddRepeatedKeys(size_t worker, Side side, const Batch& keys, uint64_t rows);

  /// Forgets all rows so far. Observers must not have seen any.
  void Clear();

  /// Saves the collected state for another process, or loads such a state and merges it like a worker's tally. A
  /// profile also needs the `frequent_change_sets` change sets of the whole diff, which come from an earlier run
  /// without one.
  void Transfer(Archive& archive, const std::vector<std::string>& frequent_change_sets);
  /// Returns the masks of the change sets that a profile describes individually. This must be the last call.
  std::vector<std::string> FrequentChangeSets();

  /// Fills in the parts of `result` that depend on the rows.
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
    /// In a comparison of sets, this sums the hashes of the ignored rows.
    uint64_t ignored_hashes = 0;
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
    /// Holds one keeper for each status.
    std::vector<SampleKeeper> samples;
    std::optional<ExampleKeeper> examples;

    void Merge(Tally other);
    void Transfer(Archive& archive);
  };

  Tally EmptyTally();
  /// Merges all tallies into the first, and returns it.
  Tally& MergeTallies();
  bool IsFlagged(Status status) const;
  /// A masked value may not label its examples.
  bool KeepsSliceExamples() const {
    return options_.keeps_examples && breakdown_ && !pairing_->masked(breakdown_->pair());
  }
  std::vector<uint64_t> SamplingRanksOf(const Batch& left) const;
  void FinishColumns(const Tally& total, DiffResult& result) const;

  const Pairing* pairing_;
  Context* context_;
  CollectOptions options_;
  ResultBudget budget_;
  std::vector<Tally> tallies_;
  ChangeSetCounter change_sets_;
  std::optional<BreakdownCounter> breakdown_;
  std::unique_ptr<Profiler> profiler_;
};

}  // namespace tieout
