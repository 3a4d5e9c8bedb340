#pragma once

#include <atomic>
#include <optional>

#include "action/repair/unpaired_rows.h"
#include "result/collector.h"

namespace tieout {

/// Writes the SQL script that makes one side agree with the other in all flagged rows.
class Repair final : public RowObserver {
 public:
  /// The tables must not have been fetched, and the pairing must carry every column of the side to be fixed.
  Repair(const DiffSpec& spec, const Inputs& inputs);

  Side fixed_side() const { return target_.side; }

  void Begin(const Pairing& pairing, Context& context) override;
  void OnChanged(size_t worker, const Both<Batch>& rows, const ChangeMasks& masks, const RowList& changed) override;
  void OnUnpaired(size_t worker, Side side, const Batch& rows) override;
  void OnUnpairedCopies(size_t worker, Side side, const Batch& rows) override {
    unpaired_->AddCopies(worker, side, rows);
  }
  /// Works out the deletes and inserts, for which it may read the tables again. Call it before they are finished.
  void Complete(const DiffResult& diff);
  void End() override;

 private:
  /// Returns whether a side's filter could let a row through on one side and hide its partner on the other.
  bool MayHidePartners(Side side) const;

  ByteSink sink_;
  const Inputs* inputs_;
  RepairTarget target_;
  bool has_set_columns_;
  const Pairing* pairing_ = nullptr;
  Context* context_ = nullptr;
  const DiffResult* diff_ = nullptr;
  std::unique_ptr<RowClauses> clauses_;
  std::unique_ptr<RepairScript> script_;
  std::unique_ptr<UnpairedRows> unpaired_;
  std::atomic<uint64_t> updated_ = 0;
  RepairScript::Counts counts_;
};

}  // namespace tieout
