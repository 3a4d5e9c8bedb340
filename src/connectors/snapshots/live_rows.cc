#include "connectors/snapshots/live_rows.h"

#include <algorithm>
#include <utility>

namespace tieout {
namespace {

class LiveRows final : public SourceAdapter {
 public:
  LiveRows(std::unique_ptr<Source> file, std::vector<bool> deleted)
      : SourceAdapter(std::move(file)), deleted_(std::move(deleted)) {
    auto first = deleted_.cbegin();
    for (size_t split = 0; split < inner().split_count(); ++split) {
      const uint32_t stored = inner().RowsIn(split).value();
      const auto live = static_cast<uint32_t>(std::count(first, first + stored, false));
      splits_.push_back({.marks = first, .stored_rows = stored, .live_rows = live});
      rows_ += live;
      first += stored;
    }
  }

  uint64_t EstimateRows() const override { return rows_; }
  std::optional<uint32_t> RowsIn(size_t split) const override {
    const Split& rows = splits_[split];
    return rows.live_rows == rows.stored_rows || rows.live_rows == 0 ? std::optional(rows.live_rows) : std::nullopt;
  }
  std::optional<uint32_t> UnfilteredRowsIn(size_t split) const override {
    return splits_[split].live_rows == 0 ? 0 : splits_[split].stored_rows;
  }
  std::vector<std::string> LabelsOf(size_t split) const override { return inner().LabelsOf(split); }
  void Prefetch(const ReadRequest& request) override { inner().Prefetch(request); }
  bool IsColumnar() const override { return inner().IsColumnar(); }

  std::optional<RowList> PositionsStoredUnlike(ColumnOfSplit own, const Source& other,
                                               ColumnOfSplit theirs) const override {
    const auto* peer = dynamic_cast<const LiveRows*>(&other);
    return inner().PositionsStoredUnlike(own, peer != nullptr ? peer->inner() : other, theirs);
  }

  ColumnBounds BoundsOf(ColumnOfSplit column) const override {
    ColumnBounds bounds = inner().BoundsOf(column);
    // The file counts the NULLs of its deleted rows too.
    bounds.nulls.reset();
    return bounds;
  }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    const Split& split = splits_[request.split];
    if (split.live_rows == 0) return ReadOneBatch({});
    // Positions come from an earlier read, so their rows are live.
    if (request.positions || split.live_rows == split.stored_rows) return inner().Read(request);
    return EditBatches(inner().Read(request), [&split](SourceBatch& batch) {
      RowList live;
      live.reserve(batch.rows);
      for (uint32_t row = 0; row < batch.rows; ++row) {
        if (!split.marks[batch.positions[row]]) live.push_back(row);
      }
      if (live.size() < batch.rows) batch = batch.Pick(live);
    });
  }

 private:
  struct Split {
    std::vector<bool>::const_iterator marks;
    uint32_t stored_rows;
    uint32_t live_rows;
  };

  std::vector<bool> deleted_;
  std::vector<Split> splits_;
  uint64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<Source> KeepLiveRows(std::unique_ptr<Source> file, std::vector<bool> deleted) {
  return std::make_unique<LiveRows>(std::move(file), std::move(deleted));
}

}  // namespace tieout
