#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <optional>

#include "explain/evidence/row_sample.h"
#include "result/collector.h"
#include "source/spool.h"

namespace tieout {

/// Returns the widths of a side's cells in its first `end` slots.
std::vector<uint32_t> SlotWidths(const Pairing& pairing, Side side, size_t end = SIZE_MAX);

/// Gathers from one run what an explanation needs: samples of the differing rows and cells, and the rows themselves. A
/// changed row is kept as its left side.
class Evidence final : public RowObserver {
 public:
  /// Changed rows are seldom needed and may be all rows, so at most this many are kept unless a caller asks for more.
  static constexpr uint64_t kUsualChangedRows = 200'000;

  explicit Evidence(uint64_t most_changed_rows) : most_changed_rows_(most_changed_rows) {}

  bool sees_every_status() const override { return true; }
  void Begin(const Pairing& pairing, Context& context) override;
  void OnChanged(size_t worker, const Both<Batch>& rows, const ChangeMasks& masks, const RowList& changed) override;
  void OnUnpaired(size_t worker, Side side, const Batch& rows) override;
  void End() override;

  /// The rows have every slot of their side.
  RowSample::Drawn SampleRows(Status status) const { return Of(status).sample.Draw(); }
  /// Returns changed cells of one column, with their partners.
  Both<Column> SampleCells(size_t pair) const;
  /// Returns both sides of some changed rows. Their unchanged columns are a sample of cells that no rule may alter.
  Both<Batch> SamplePartners() const;

  bool HasAllRows(Status status) const { return status != Status::kChanged || changed_rows_ <= most_changed_rows_; }
  /// Visits every row of a status on all workers, with the cells of these slots.
  void ScanRows(Status status, const std::vector<int>& slots,
                const std::function<void(size_t worker, const SourceBatch&)>& visit) const;

 private:
  struct Rows {
    Rows(const Pairing& pairing, Side side, Context& context);

    RowSample sample;
    Spool spool;
    std::deque<SpoolWriter> writers;
  };

  const Rows& Of(Status status) const { return rows_[static_cast<size_t>(status)]; }
  Rows& Of(Status status) { return rows_[static_cast<size_t>(status)]; }

  const Pairing* pairing_ = nullptr;
  Context* context_ = nullptr;
  uint64_t most_changed_rows_;
  std::atomic<uint64_t> changed_rows_ = 0;
  std::deque<Rows> rows_;
  std::deque<RowSample> cells_;
  /// Each row has the compared cells of the left side, and then those of the right.
  std::optional<RowSample> partners_;
};

}  // namespace tieout
