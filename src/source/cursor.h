#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "source/source.h"

namespace tieout {

/// Walks the rows of several reads in order, for callers that keep two sources abreast.
class Cursor {
 public:
  Cursor(Source& source, std::vector<ReadRequest> requests) : source_(&source), requests_(std::move(requests)) {}

  /// Reads on if the batch is used up. False when all are.
  bool Fill();
  const SourceBatch& batch() const { return batch_; }
  size_t split() const { return requests_[next_request_ - 1].split; }
  /// The first row of the batch that is not used yet.
  size_t row() const { return row_; }
  size_t rows_left() const { return batch_.rows - row_; }
  void Advance(size_t rows) { row_ += rows; }
  /// Uses up so many of the rows left.
  SourceBatch Take(size_t rows);

 private:
  Source* source_;
  std::vector<ReadRequest> requests_;
  size_t next_request_ = 0;
  std::unique_ptr<BatchReader> reader_;
  SourceBatch batch_;
  size_t row_ = 0;
};

}  // namespace tieout
