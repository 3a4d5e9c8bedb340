#include "values/column.h"

#include <cstring>

namespace tieout {

Column::Column(size_t row_count, uint32_t cell_width)
    : rows(row_count), width(cell_width), values(row_count * slot_size()) {}

Column Column::Nulls(size_t rows, uint32_t width) {
  Column column(rows, width);
  std::memset(column.values.data(), 0, column.values.size());
  column.valid = Buffer::Filled(rows, 0);
  return column;
}

void Column::SetNull(size_t row) {
  if (!valid) valid = Buffer::Filled(rows, 1);
  valid.data()[row] = 0;
  std::memset(values.data() + row * slot_size(), 0, slot_size());
}

Column Column::Take(std::span<const uint32_t> picked) const {
  Column taken(picked.size(), width);
  GatherSlots(values.data(), slot_size(), picked, taken.values.data());
  if (valid) {
    taken.valid = Buffer(picked.size());
    GatherSlots(valid.data(), 1, picked, taken.valid.data());
  }
  taken.heaps = heaps;
  return taken;
}

void Column::Compact() {
  if (width != 0) return;
  size_t total = 0;
  for (size_t row = 0; row < rows; ++row) total += views()[row].size();
  const Buffer heap(total);
  Column compact(rows, 0);
  char* next = heap.data();
  for (size_t row = 0; row < rows; ++row) {
    const std::string_view cell = views()[row];
    compact.views()[row] = {next, cell.copy(next, cell.size())};
    next += cell.size();
  }
  compact.valid = valid;
  compact.heaps = {heap};
  *this = std::move(compact);
}

void ColumnBuilder::Append(std::optional<std::string_view> cell) {
  if (!cell) return AppendNull();
  bytes_ += *cell;
  ends_.push_back(bytes_.size());
}

void ColumnBuilder::AppendNull() {
  nulls_.push_back(static_cast<uint32_t>(ends_.size()));
  bytes_.append(width_, '\0');
  ends_.push_back(bytes_.size());
}

Column ColumnBuilder::Finish() const {
  Column column(ends_.size(), width_);
  if (width_ == 0) {
    const Buffer& heap = column.heaps.emplace_back(Buffer::CopyOf(bytes_));
    for (size_t row = 0, begin = 0; row < ends_.size(); begin = ends_[row++]) {
      column.views()[row] = {heap.data() + begin, ends_[row] - begin};
    }
  } else {
    bytes_.copy(column.values.data(), column.values.size());
  }
  for (const uint32_t row : nulls_) column.SetNull(row);
  return column;
}

Batch Batch::Take(std::span<const uint32_t> picked) const {
  Batch taken{.rows = picked.size(), .columns = {}};
  taken.columns.reserve(columns.size());
  for (const Column& column : columns) taken.columns.push_back(column.Take(picked));
  return taken;
}

void GatherSlots(const char* from, size_t slot_size, std::span<const uint32_t> picked, char* to) {
  WithWidth(slot_size, [=](auto size) {
    for (size_t i = 0; i < picked.size(); ++i) std::memcpy(to + i * size, from + size_t{picked[i]} * size, size);
  });
}

}  // namespace tieout
