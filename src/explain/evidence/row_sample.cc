#include "explain/evidence/row_sample.h"

#include <algorithm>

#include "values/column_hash.h"

namespace tieout {

size_t RowSample::SizeOf(const Entry& entry) {
  size_t bytes = 0;
  for (const std::optional<std::string>& cell : entry.second) bytes += sizeof(cell) + (cell ? cell->size() : 0);
  return bytes;
}

void RowSample::Offer(uint64_t rank, std::span<const Column> columns, size_t row) {
  Entry entry{rank, {}};
  entry.second.reserve(widths_.size());
  for (const Column& column : columns.first(widths_.size())) entry.second.emplace_back(column.CellOrNull(row));
  const size_t size = SizeOf(entry);
  const std::scoped_lock lock(mutex_);
  if (!MayEnter(rank) || copies_[std::move(entry)]++ > 0) return;
  bytes_ += size;
  while (!copies_.empty()) {
    const auto last = std::prev(copies_.end());
    if (copies_.size() <= limits_.rows && bytes_ <= limits_.bytes && MayEnter(last->first.first)) break;
    bound_ = last->first.first;
    bytes_ -= SizeOf(last->first);
    copies_.erase(last);
  }
}

void RowSample::OfferAll(std::span<const uint64_t> ranks, const Batch& rows) {
  for (size_t row = 0; row < rows.rows; ++row) {
    if (MayEnter(ranks[row])) Offer(ranks[row], rows.columns, row);
  }
}

RowSample::Drawn RowSample::Draw() const {
  Drawn drawn;
  drawn.rows.rows = copies_.size();
  for (size_t column = 0; column < widths_.size(); ++column) {
    ColumnBuilder cells(widths_[column]);
    for (const auto& [entry, copies] : copies_) cells.Append(entry.second[column]);
    drawn.rows.columns.push_back(cells.Finish());
  }
  for (const auto& [entry, copies] : copies_) {
    drawn.ranks.push_back(entry.first);
    drawn.copies.push_back(copies);
  }
  return drawn;
}

std::vector<uint64_t> RanksOf(const Batch& rows, size_t columns) {
  std::vector<Hash128> sums(rows.rows);
  for (size_t column = 0; column < columns; ++column) AddByteHashes(rows.columns[column], ColumnSeed(0, column), sums);
  std::vector<uint64_t> ranks(rows.rows);
  std::ranges::transform(sums, ranks.begin(), Mix);
  return ranks;
}

}  // namespace tieout
