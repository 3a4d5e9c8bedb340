#include "source/spool.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/lz4.h"

namespace tieout {

bool Spool::Keeps(uint64_t bytes) {
  const uint64_t allowance = context_->tuning().spill ? 0 : std::min<uint64_t>(context_->memory_limit() / 32, 32 << 20);
  return (bytes_ += bytes) <= allowance;
}

void Spool::Add(size_t part, Split split) {
  const std::scoped_lock lock(mutex_);
  rows_ += split.rows;
  parts_[part].push_back(std::move(split));
}

void Spool::Seal() {
  for (auto& [part, splits] : std::exchange(parts_, {})) std::ranges::move(splits, std::back_inserter(splits_));
}

Column Spool::Decode(const Split& split, size_t column) {
  if (column >= split.chunks.size()) return Column::Nulls(split.rows, 0);
  const Chunk& chunk = split.chunks[column];
  Buffer bytes = chunk.memory;
  if (chunk.compressed_size > 0) {
    bytes = DecompressLz4(split.file->Read(chunk.offset, chunk.compressed_size).view(), chunk.size);
  } else if (!bytes) {
    bytes = split.file->Read(chunk.offset, chunk.size);
  }
  const size_t valid_size = chunk.has_nulls ? split.rows : 0;
  Column cells;
  if (chunk.width == 0) {
    cells = Column(split.rows, 0);
    cells.heaps = {bytes};
    const char* lengths = bytes.data() + bytes.size() - valid_size - split.rows * sizeof(uint32_t);
    const char* next = bytes.data();
    for (std::string_view& view : std::span(cells.views(), split.rows)) {
      view = {next, Load<uint32_t>(std::exchange(lengths, lengths + sizeof(uint32_t)))};
      next += view.size();
    }
  } else {
    cells.rows = split.rows;
    cells.width = chunk.width;
    cells.values = bytes;
  }
  if (chunk.has_nulls) cells.valid = Buffer::CopyOf(bytes.view().substr(bytes.size() - valid_size));
  return cells;
}

std::unique_ptr<BatchReader> Spool::Read(const ReadRequest& request) const {
  const Split& split = splits_.at(request.split);
  SourceBatch batch;
  batch.rows = split.rows;
  batch.positions.resize(split.rows);
  std::iota(batch.positions.begin(), batch.positions.end(), 0U);
  for (const int column : request.columns) batch.columns.push_back(Decode(split, static_cast<size_t>(column)));
  return ReadOneBatch(request.positions ? batch.Pick(*request.positions) : std::move(batch));
}

SpoolWriter::SpoolWriter(Spool& spool, size_t part, const std::vector<uint32_t>& widths)
    : spool_(&spool), part_(part), most_rows_(4 * spool.context_->tuning().batch_rows) {
  for (const uint32_t width : widths) columns_.push_back({.width = width});
}

size_t SpoolWriter::AddColumn() {
  Cells& cells = columns_.emplace_back();
  cells.lengths.resize(rows_);
  cells.nulls.resize(rows_);
  std::iota(cells.nulls.begin(), cells.nulls.end(), 0U);
  return columns_.size() - 1;
}

void SpoolWriter::AppendNull(size_t column) {
  const uint32_t width = columns_[column].width;
  std::memset(Reserve(column, width), 0, width);
  Commit(column, width);
  columns_[column].nulls.push_back(rows_);
  // A NULL takes room too, which matters in a table of thousands of sparse columns.
  bytes_ += 2 * sizeof(uint32_t);
}

void SpoolWriter::Append(const Batch& batch) {
  for (size_t row = 0; row < batch.rows; ++row) {
    for (size_t column = 0; column < columns_.size(); ++column) {
      const Column& cells = batch.columns[column];
      cells.IsNull(row) ? AppendNull(column) : Append(column, cells.Cell(row));
    }
    EndRow();
  }
}

void SpoolWriter::WriteToFile(std::string_view bytes, Cells& cells, Spool::Chunk& chunk) {
  constexpr uint32_t kChunksToSkip = 31;
  // A larger chunk is a single huge cell, whose compressed copy would double the memory that it takes.
  constexpr size_t kLargestCompressed = 4 * kSplitBytes;
  // A small spool stays in the system's cache, where compressing it would only take time.
  const bool is_large = spool_->context_->tuning().spill || spool_->bytes_ > spool_->context_->memory_limit() / 16;
  if (cells.chunks_to_skip > 0) {
    --cells.chunks_to_skip;
  } else if (is_large && !bytes.empty() && bytes.size() <= kLargestCompressed) {
    const std::string_view block = CompressLz4(bytes, compressed_);
    if (4 * block.size() <= 3 * bytes.size()) {
      chunk.compressed_size = (bytes = block).size();
    } else {
      cells.chunks_to_skip = kChunksToSkip;
    }
  }
  if (!file_) file_ = std::make_shared<TempFile>(spool_->context_->temp_directory(), "temporary data");
  chunk.offset = file_->Append(bytes);
  spool_->context_->spilled_bytes() += bytes.size();
}

Spool::Chunk SpoolWriter::Close(Cells& cells) {
  Ensure(cells.width == 0 ? cells.lengths.size() == rows_ : cells.used == size_t{rows_} * cells.width,
         "each spooled row has one cell of every column");
  const size_t lengths_size = cells.lengths.size() * sizeof(uint32_t);
  const size_t size = cells.used + lengths_size + (cells.nulls.empty() ? 0 : rows_);
  if (cells.bytes.size() < size) cells.bytes.resize(size);
  char* const lengths = cells.bytes.data() + cells.used;
  std::copy_n(reinterpret_cast<const char*>(cells.lengths.data()), lengths_size, lengths);
  std::fill(lengths + lengths_size, cells.bytes.data() + size, 1);
  for (const uint32_t row : cells.nulls) lengths[lengths_size + row] = 0;

  Spool::Chunk chunk{.memory = {}, .size = size, .width = cells.width, .has_nulls = !cells.nulls.empty()};
  const std::string_view bytes(cells.bytes.data(), size);
  if (spool_->Keeps(size)) {
    chunk.memory = Buffer::CopyOf(bytes);
  } else {
    WriteToFile(bytes, cells, chunk);
  }
  // Release an oversized buffer, or every column would keep room for the largest split that it ever had.
  if (cells.bytes.size() > 8 * size + 4096) cells.bytes = std::string();
  cells.used = 0;
  cells.lengths.clear();
  cells.nulls.clear();
  return chunk;
}

void SpoolWriter::Flush() {
  spool_->context_->CheckInterrupt();
  if (rows_ == 0) return;
  Spool::Split split{.rows = rows_, .file = {}, .chunks = {}};
  split.chunks.reserve(columns_.size());
  for (Cells& cells : columns_) split.chunks.push_back(Close(cells));
  split.file = file_;
  spool_->Add(part_, std::move(split));
  spool_->context_->progress().AddRows(std::exchange(rows_, 0));
  spool_->context_->progress().AddBytes(std::exchange(bytes_, 0));
}

}  // namespace tieout
