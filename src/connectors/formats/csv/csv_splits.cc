#include "connectors/formats/csv/csv_splits.h"

#include <memory>
#include <optional>
#include <utility>

namespace tieout {

CsvSplits::CsvSplits(const CsvFile& file, uint64_t first_row, uint64_t split_size)
    : file_(&file),
      first_row_(first_row),
      split_size_(split_size),
      count_(first_row < file.end() ? (file.end() - first_row + split_size - 1) / split_size : 0),
      starts_{first_row},
      readers_(count_) {}

CsvBlock CsvSplits::Read(size_t split) {
  bool start_is_known = false;
  {
    const std::scoped_lock lock(mutex_);
    start_is_known = split < starts_.size();
    ++readers_[split];
  }
  // This runs on an error too, so that no thread waits for a start that will never be published.
  const auto leave = [split](CsvSplits* self) {
    const std::scoped_lock lock(self->mutex_);
    --self->readers_[split];
    self->changed_.notify_all();
  };
  const std::unique_ptr<CsvSplits, decltype(leave)> reading(this, leave);

  const uint64_t limit = BaseOf(split + 1);
  std::optional<CsvBlock> guess = start_is_known ? std::nullopt : file_->GuessRecords(BaseOf(split) - 1, limit);
  const uint64_t start = AwaitStart(split);
  CsvBlock block = guess && guess->offset == start ? std::move(*guess) : file_->ReadRecords(start, limit);
  Publish(split, block);
  return block;
}

uint64_t CsvSplits::AwaitStart(size_t split) {
  std::unique_lock lock(mutex_);
  while (split >= starts_.size()) {
    const size_t frontier = starts_.size() - 1;
    if (readers_[frontier] > 0) {
      changed_.wait(lock);
      continue;
    }
    lock.unlock();
    Read(frontier);
    lock.lock();
  }
  return starts_[split];
}

void CsvSplits::Publish(size_t split, const CsvBlock& block) {
  const std::scoped_lock lock(mutex_);
  if (starts_.size() == split + 1) starts_.push_back(block.offset + block.index.next);
}

}  // namespace tieout
