#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "source/source.h"

namespace tieout {

/// Walks the rows of several reads in order, for callers that read two sources in lock step.
class Cursor {
 public:
  Cursor(Source& source, std::vector<ReadRequest> requests) : source_(&source), requests_(std::move(requests)) {}

  /// Begins up to `reads` reads now, instead of each when its turn comes.
  void OpenAhead(size_t reads);
  /// Reads the next batch if the current one is used up. Returns false when no rows are left.
  bool Fill();
  const SourceBatch& batch() const { return batch_; }
  size_t split() const { return requests_[next_request_ - 1].split; }
  /// Returns the first row of the batch that has not been consumed.
  size_t row() const { return row_; }
  size_t rows_left() const { return batch_.rows - row_; }
  void Advance(size_t rows) { row_ += rows; }
  /// Consumes and returns the next `rows` rows of the batch.
  SourceBatch Take(size_t rows);

 private:
  Source* source_;
  std::vector<ReadRequest> requests_;
  size_t next_request_ = 0;
  std::vector<std::unique_ptr<BatchReader>> opened_;
  std::unique_ptr<BatchReader> reader_;
  SourceBatch batch_;
  size_t row_ = 0;
};

}  // namespace tieout
