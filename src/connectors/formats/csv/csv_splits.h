#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <vector>

#include "connectors/formats/csv/csv_file.h"

namespace tieout {

/// Cuts a CSV file's rows into splits of equal bytes, which threads read side by side.
///
/// Whether a line break ends a record depends on all the quotes before it. So a thread scans its split on the guess
/// that it does, and only then waits to hear where the split before really ended. A wrong guess costs a second scan.
class CsvSplits {
 public:
  CsvSplits(const CsvFile& file, uint64_t first_row, uint64_t split_size);

  size_t count() const { return count_; }
  /// Returns a split's base offset. The split owns the records that begin from there up to the next split's base.
  uint64_t BaseOf(size_t split) const { return first_row_ + split * split_size_; }
  CsvBlock Read(size_t split);

 private:
  /// Returns the offset of the split's first record. It waits for the threads that are scanning earlier splits, and
  /// itself scans any that no thread is reading.
  uint64_t AwaitStart(size_t split);
  void Publish(size_t split, const CsvBlock& block);

  const CsvFile* file_;
  uint64_t first_row_;
  uint64_t split_size_;
  size_t count_;

  std::mutex mutex_;
  std::condition_variable changed_;
  /// Holds the offset of the first record of each split whose start is known. It grows as splits are scanned.
  std::vector<uint64_t> starts_;
  /// Counts the threads that are reading each split.
  std::vector<int> readers_;
};

}  // namespace tieout
