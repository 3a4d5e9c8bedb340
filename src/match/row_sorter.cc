#include "match/row_sorter.h"

#include <algorithm>
#include <utility>

namespace tieout {

void AppendCountedRow(BucketWriter& writer, size_t bucket, const CountedRow& row) {
  char* to = writer.Append(bucket, sizeof(row.count) + row.record.size());
  Store(to, row.count);
  row.record.whole().copy(to + sizeof(row.count), row.record.size());
}

std::vector<CountedRow> CountedRowsIn(std::string_view block) {
  std::vector<CountedRow> rows;
  for (const char* at = block.begin(); at != block.end(); at = rows.back().record.whole().end())
    rows.push_back({.record = RowRecord(at + sizeof(uint64_t)), .count = Load<uint64_t>(at)});
  return rows;
}

RowSorter::Cursor::Cursor(const RowSorter& sorter, Bucket bucket) : sorter_(&sorter), bucket_(std::move(bucket)) {
  LoadBlock();
}

void RowSorter::Cursor::Next() {
  if (++at_ == rows_.size()) LoadBlock();
}

void RowSorter::Cursor::LoadBlock() {
  // The emitter may still refer to records in the block that is about to be replaced.
  sorter_->emitter_->Flush();
  rows_.clear();
  at_ = 0;
  if (next_block_ < bucket_.block_count()) sorter_->Decode(bucket_.ReadBlock(next_block_++, scratch_), rows_);
}

void RowSorter::Decode(std::string_view block, std::vector<Row>& to) const {
  const std::vector<CountedRow> counted = CountedRowsIn(block);
  std::vector<RowRecord> records(counted.size());
  std::ranges::transform(counted, records.begin(), &CountedRow::record);
  ForEachDecoded(*emitter_, records, SIZE_MAX, [&](size_t index, const Batch& batch, size_t at) {
    const Side side = records[index].side();
    Row& row = to.emplace_back();
    if (pairing_->matching == Matching::kSet)
      AppendRowLikeness(*pairing_, Likeness::kRelaxed, side, batch, at, pairing_->compared_end, row.relaxed);
    AppendRowLikeness(*pairing_, step_.likeness, side, batch, at, step_.end, row.alike);
    // Rows that have the same bytes need no order.
    if (step_.likeness != Likeness::kIdentical || step_.end < pairing_->pairs.size() || !pairing_->rows_stored_alike())
      row.order = RowOrder::Of(pairing_->slots[side], batch, at);
    row.counted = counted[index];
  });
}

Bucket RowSorter::SortInMemory(const Bucket& rows, size_t begin, size_t end) const {
  std::vector<Buffer> blocks(end - begin);
  std::vector<Row> decoded;
  for (size_t block = begin; block < end; ++block) Decode(rows.ReadBlock(block, blocks[block - begin]), decoded);
  std::sort(decoded.begin(), decoded.end());
  BucketWriter sorted(*context_, 1);
  for (const Row& row : decoded) AppendCountedRow(sorted, 0, row.counted);
  return sorted.Take(0);
}

Bucket RowSorter::SortBlocks(const Bucket& rows, size_t begin, size_t end) const {
  constexpr size_t kMostRuns = 64;
  // A decoded row takes about this many times the memory of its record.
  constexpr uint64_t kExpansion = 12;
  context_->CheckInterrupt();
  const uint64_t block_bytes = rows.bytes() / std::max<size_t>(rows.block_count(), 1) + 1;
  const size_t blocks_in_memory = context_->partition_limit() / kExpansion / block_bytes + 1;
  if (end - begin <= blocks_in_memory) return SortInMemory(rows, begin, end);

  const size_t run_blocks = std::max(blocks_in_memory, (end - begin) / kMostRuns + 1);
  std::vector<Bucket> runs;
  for (size_t first = begin; first < end; first += run_blocks)
    runs.push_back(SortBlocks(rows, first, std::min(first + run_blocks, end)));
  std::vector<Cursor> cursors;
  cursors.reserve(runs.size());
  std::vector<Cursor*> heap;
  heap.reserve(runs.size());
  for (Bucket& run : runs) heap.push_back(&cursors.emplace_back(*this, std::move(run)));
  const auto is_later = [](Cursor* a, Cursor* b) { return b->row() < a->row(); };
  std::ranges::make_heap(heap, is_later);
  BucketWriter merged(*context_, 1);
  while (!heap.empty()) {
    std::ranges::pop_heap(heap, is_later);
    AppendCountedRow(merged, 0, heap.back()->row().counted);
    heap.back()->Next();
    if (heap.back()->done()) {
      heap.pop_back();
    } else {
      std::ranges::push_heap(heap, is_later);
    }
  }
  return merged.Take(0);
}

}  // namespace tieout
