#include "source/cursor.h"

#include <numeric>
#include <utility>

namespace tieout {

void Cursor::OpenAhead(size_t reads) {
  for (size_t i = 0; i < std::min(reads, requests_.size()); ++i) opened_.push_back(source_->Read(requests_[i]));
}

bool Cursor::Fill() {
  while (rows_left() == 0) {
    if (std::optional<SourceBatch> next = reader_ ? reader_->Next() : std::nullopt) {
      batch_ = std::move(*next);
      row_ = 0;
      continue;
    }
    reader_.reset();
    if (next_request_ == requests_.size()) return false;
    reader_ =
        next_request_ < opened_.size() ? std::move(opened_[next_request_]) : source_->Read(requests_[next_request_]);
    ++next_request_;
  }
  return true;
}

SourceBatch Cursor::Take(size_t rows) {
  const size_t first = std::exchange(row_, row_ + rows);
  if (rows == batch_.rows) return batch_;
  RowList picked(rows);
  std::iota(picked.begin(), picked.end(), static_cast<uint32_t>(first));
  return batch_.Pick(picked);
}

}  // namespace tieout
