#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "explain/evidence/round.h"

namespace tieout {

/// Watches a round that tries new rules, and finds the cells and rows that differ only since those rules.
///
/// The round carries hidden copies of the columns that the rules rewrite. So each of its differing rows, which are
/// usually few, can be compared again as the round before compared it.
class SideEffects final : public RowObserver {
 public:
  /// `tried` lists the column pairs that have a new rule, in the order of the rules' steps.
  SideEffects(const Round& before, std::vector<size_t> tried);

  /// Adds the hidden copies to the spec of the new round.
  void AddCopiesTo(DiffSpec& spec);

  bool sees_every_status() const override { return true; }
  void Begin(const Pairing& pairing, Context& context) override;
  void OnChanged(size_t worker, const Both<Batch>& rows, const ChangeMasks& masks, const RowList& changed) override;
  void OnUnpaired(size_t /*worker*/, Side /*side*/, const Batch& /*rows*/) override {}
  void End() override {}

  /// Counts, for the column pairs that have any, the cells that were equal before and are changed now.
  const std::map<size_t, uint64_t>& broken_columns() const { return broken_columns_; }
  /// Returns whether a row had a partner before and has none now.
  bool HasPartedRows(const Round& after) const;
  /// Returns how many paired rows differ under the new rules up to and including one step, if that is known.
  std::optional<uint64_t> ChangedRowsAfter(size_t step) const;

 private:
  std::string ExpressionBefore(Side side, size_t pair) const;
  /// Returns the compared columns of a side's rows as the round before saw them.
  Batch AsBefore(Side side, const Batch& rows) const;

  const Round* before_;
  /// Holds each column pair's step. A column that has no new rule has the step after the last.
  std::vector<size_t> steps_;
  std::vector<size_t> copied_;
  /// Holds, for each side, the slot in the new round of each entry of `copied_`.
  Both<std::vector<size_t>> copy_slots_;
  std::mutex mutex_;
  std::map<size_t, uint64_t> broken_columns_;
  /// Counts the rows that are still changed, by the latest step among the columns in which they were changed before.
  std::vector<uint64_t> rows_by_step_;
};

}  // namespace tieout
