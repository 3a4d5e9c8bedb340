#include "connectors/formats/arrow/frame_source.h"

#include <arrow/record_batch.h>

#include <algorithm>
#include <utility>

#include "connectors/formats/arrow/arrow_table.h"
#include "connectors/formats/arrow/frame_rows.h"

namespace tieout {
namespace {

/// Reads a frame. Its splits have the same length however the batches were cut, so that two frames in the same order
/// can be compared in lock step.
class FrameSource final : public Source {
 public:
  FrameSource(std::string name, std::shared_ptr<const FrameRows> rows, Context& context)
      : name_(std::move(name)), rows_(std::move(rows)), table_(name_, *rows_->schema(), context) {
    constexpr uint64_t kSplitRows = 1 << 16;
    const uint64_t length = context.tuning().split_size > 0 ? context.tuning().split_size : kSplitRows;
    for (size_t batch = 0; batch < rows_->batch_count(); ++batch) {
      // A batch in the temporary file is read whole, so it is not divided among splits.
      const bool is_resident = rows_->IsResident(batch);
      const uint64_t most = is_resident ? length : UINT32_MAX;
      is_resident_ &= is_resident;
      for (uint64_t first = 0; first < rows_->RowsIn(batch);) {
        if (splits_.empty() || splits_.back().rows >= length) splits_.push_back({.batch = batch, .first = first});
        const uint64_t taken = std::min(rows_->RowsIn(batch) - first, most - splits_.back().rows);
        splits_.back().rows += static_cast<uint32_t>(taken);
        first += taken;
      }
    }
  }

  const std::string& name() const override { return name_; }
  const std::vector<Field>& fields() const override { return table_.fields(); }
  /// Asks for a fetch so that a column that is not compared is never read, and so may be of any type.
  bool NeedsFetch() const override { return !is_fetched_; }
  void Fetch(const FetchRequest& /*request*/) override { is_fetched_ = true; }
  size_t split_count() const override { return splits_.size(); }
  uint64_t EstimateRows() const override { return rows_->rows(); }
  std::optional<uint32_t> RowsIn(size_t split) const override { return splits_[split].rows; }
  bool IsColumnar() const override { return is_resident_; }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    Split next = splits_[request.split];
    return table_.Read(
        request, next.rows,
        [this, next]() mutable {
          return rows_->Load(next.batch++)->Slice(static_cast<int64_t>(std::exchange(next.first, 0)));
        },
        is_resident_);
  }

  std::vector<Note> Finish() override { return {}; }

 private:
  /// A split is `rows` rows, starting at row `first` of batch `batch`.
  struct Split {
    size_t batch = 0;
    uint64_t first = 0;
    uint32_t rows = 0;
  };

  std::string name_;
  std::shared_ptr<const FrameRows> rows_;
  ArrowTable table_;
  std::vector<Split> splits_;
  bool is_resident_ = true;
  bool is_fetched_ = false;
};

}  // namespace

std::unique_ptr<Source> OpenFrame(const std::string& name, const Frame& frame, Context& context) {
  return std::make_unique<FrameSource>(name, frame.rows(), context);
}

}  // namespace tieout
