#include "compare/row_codec.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

#include "base/error.h"

namespace tieout {
namespace {

/// A length below this takes one byte. Any other is written as this marker byte and then four bytes.
constexpr size_t kLongLength = 255;

size_t StoredSize(std::string_view cell) {
  return cell.size() + (cell.size() < kLongLength ? 1 : 1 + sizeof(uint32_t));
}

char* PutCell(char* to, std::string_view cell) {
  *to++ = static_cast<char>(std::min(cell.size(), kLongLength));
  if (cell.size() >= kLongLength) Store(std::exchange(to, to + sizeof(uint32_t)), static_cast<uint32_t>(cell.size()));
  return to + cell.copy(to, cell.size());
}

std::string_view TakeCell(const char*& from) {
  size_t size = static_cast<uint8_t>(*from++);
  if (size == kLongLength) size = Load<uint32_t>(std::exchange(from, from + sizeof(uint32_t)));
  return {std::exchange(from, from + size), size};
}

std::vector<uint32_t> WidthsOf(const std::vector<Slot>& slots) {
  std::vector<uint32_t> widths(slots.size());
  std::ranges::transform(slots, widths.begin(), [](const Slot& slot) { return slot.reader.stored.width; });
  return widths;
}

}  // namespace

RowCodec::RowCodec(const Pairing& pairing, Side side) : RowCodec(WidthsOf(pairing.slots[side]), side) {}

RowCodec::RowCodec(std::vector<uint32_t> widths, Side side)
    : side_(side), widths_(std::move(widths)), fixed_size_(RowRecord::kHeaderSize + (widths_.size() + 7) / 8) {
  for (const uint32_t width : widths_) offsets_.push_back(std::exchange(fixed_size_, fixed_size_ + width));
}

std::vector<size_t> RowCodec::Sizes(const Batch& batch) const {
  const size_t rows = batch.rows;
  std::vector<size_t> sizes(rows, fixed_size_);
  for (const Column& column : batch.columns) {
    if (column.width != 0) continue;
    const std::string_view* cells = column.views();
    for (size_t row = 0; row < rows; ++row) sizes[row] += StoredSize(cells[row]);
  }
  if (std::ranges::any_of(sizes, [](size_t size) { return size > std::numeric_limits<uint32_t>::max(); }))
    Fail("a row is larger than 4 GiB; leave its largest column out with {}", "ignore"_option);
  return sizes;
}

Buffer RowCodec::Encode(const Batch& batch, std::span<const uint64_t> hashes) const {
  const std::vector<size_t> sizes = Sizes(batch);
  Buffer encoded(std::reduce(sizes.begin(), sizes.end()));
  std::vector<char*> starts(batch.rows);
  char* next = encoded.data();
  for (size_t row = 0; row < batch.rows; next += sizes[row++]) starts[row] = next;
  EncodeAt(batch, hashes, sizes, starts);
  return encoded;
}

void RowCodec::EncodeAt(const Batch& batch, std::span<const uint64_t> hashes, std::span<const size_t> sizes,
                        std::span<char* const> starts) const {
  const size_t rows = batch.rows;
  std::vector<char*> ends(rows);
  for (size_t row = 0; row < rows; ++row) {
    RowRecord::WriteHeader(starts[row], hashes[row], static_cast<uint32_t>(sizes[row]), side_);
    ends[row] = starts[row] + fixed_size_;
  }
  char* const* const start_of = starts.data();
  char** const end_of = ends.data();
  for (size_t i = 0; i < widths_.size(); ++i) {
    const Column& column = batch.columns[i];
    const size_t flags = RowRecord::kHeaderSize + i / 8;
    for (size_t row = 0; i % 8 == 0 && row < rows; ++row) start_of[row][flags] = '\xFF';
    if (const char* valid = column.valid.data()) {
      for (size_t row = 0; row < rows; ++row) start_of[row][flags] ^= static_cast<char>((valid[row] ^ 1) << (i % 8));
    }
    if (column.width == 0) {
      const std::string_view* cells = column.views();
      for (size_t row = 0; row < rows; ++row) end_of[row] = PutCell(end_of[row], cells[row]);
      continue;
    }
    WithWidth(column.width, [=, offset = offsets_[i], cells = column.values.data()](auto width) {
      for (size_t row = 0; row < rows; ++row) std::memcpy(start_of[row] + offset, cells + row * width, width);
    });
  }
}

Batch RowCodec::Decode(std::span<const RowRecord> records, size_t end) const {
  const size_t rows = records.size();
  Batch batch{.rows = rows, .columns = {}};
  std::vector<const char*> cursors(rows);
  for (size_t row = 0; row < rows; ++row) cursors[row] = records[row].data() + fixed_size_;
  uint8_t never_null = 0;
  for (size_t i = 0; i < std::min(end, widths_.size()); ++i) {
    Column& column = batch.columns.emplace_back(rows, widths_[i]);
    const auto flags_of = [at = RowRecord::kHeaderSize + i / 8](RowRecord record) {
      return static_cast<uint8_t>(record.data()[at]);
    };
    if (i % 8 == 0) {
      never_null = 0xFF;
      for (const RowRecord record : records) never_null &= flags_of(record);
    }
    if (((never_null >> (i % 8)) & 1) == 0) {
      column.valid = Buffer(rows);
      auto* valid = column.valid.as<uint8_t>();
      for (size_t row = 0; row < rows; ++row) valid[row] = (flags_of(records[row]) >> (i % 8)) & 1;
    }
    if (column.width == 0) {
      std::string_view* cells = column.views();
      for (size_t row = 0; row < rows; ++row) cells[row] = TakeCell(cursors[row]);
      continue;
    }
    WithWidth(column.width, [=, offset = offsets_[i], cells = column.values.data()](auto width) {
      for (size_t row = 0; row < rows; ++row) std::memcpy(cells + row * width, records[row].data() + offset, width);
    });
  }
  return batch;
}

}  // namespace tieout
