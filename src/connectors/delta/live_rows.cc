#include "connectors/delta/live_rows.h"

#include <algorithm>
#include <utility>

namespace tieout {
namespace {

/// Reads the rows at the `stored` positions of the file, and reports them at their positions among the live rows.
class LiveReader final : public BatchReader {
 public:
  LiveReader(Source& file, ReadRequest request, RowList stored) : live_(request.positions), stored_(std::move(stored)) {
    request.positions = stored_;
    reader_ = file.Read(request);
  }

  std::optional<SourceBatch> Next() override {
    std::optional<SourceBatch> batch = reader_->Next();
    for (size_t row = 0; batch && row < batch->rows; ++row, ++done_)
      batch->positions[row] = live_ ? (*live_)[done_] : done_;
    return batch;
  }

 private:
  std::optional<std::span<const uint32_t>> live_;
  RowList stored_;
  std::unique_ptr<BatchReader> reader_;
  uint32_t done_ = 0;
};

/// Hides a file's deleted rows. A row's position counts only the live rows of its split.
class LiveRows final : public SourceAdapter {
 public:
  LiveRows(std::unique_ptr<Source> file, std::vector<bool> deleted)
      : SourceAdapter(std::move(file)), deleted_(std::move(deleted)) {
    auto first = deleted_.cbegin();
    for (size_t split = 0; split < inner().split_count(); ++split) {
      const auto end = first + inner().RowsIn(split).value();
      const auto live = static_cast<uint32_t>(std::count(first, end, false));
      if (live > 0) splits_.push_back({.inner = split, .marks = first, .live_rows = live});
      rows_ += live;
      first = end;
    }
  }

  size_t split_count() const override { return splits_.size(); }
  uint64_t EstimateRows() const override { return rows_; }
  std::optional<uint32_t> RowsIn(size_t split) const override { return splits_[split].live_rows; }
  bool IsColumnar() const override { return inner().IsColumnar(); }
  ColumnBounds BoundsOf(ColumnOfSplit column) const override {
    ColumnBounds bounds = inner().BoundsOf({.split = splits_[column.split].inner, .column = column.column});
    // The file counts the NULLs of its deleted rows too.
    bounds.nulls.reset();
    return bounds;
  }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    const Split& split = splits_[request.split];
    const size_t wanted = request.positions ? request.positions->size() : split.live_rows;
    RowList stored;
    stored.reserve(wanted);
    for (uint32_t row = 0, live = 0; stored.size() < wanted && live < split.live_rows; ++row) {
      if (split.marks[row]) continue;
      if (!request.positions || (*request.positions)[stored.size()] == live) stored.push_back(row);
      ++live;
    }
    ReadRequest in_file = request;
    in_file.split = split.inner;
    return std::make_unique<LiveReader>(inner(), std::move(in_file), std::move(stored));
  }

 private:
  struct Split {
    size_t inner;
    std::vector<bool>::const_iterator marks;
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
