#include "sieve/resident_table.h"

#include <algorithm>
#include <numeric>

namespace tieout {
namespace {

RowRecord RecordAt(uint64_t address) { return RowRecord(reinterpret_cast<const char*>(address)); }

auto HasHash(uint64_t hash) {
  return [hash](uint64_t address) { return RecordAt(address).hash() == hash; };
}

/// This many lookups are under way at once, so that their cache misses overlap.
constexpr size_t kLookahead = 32;

}  // namespace

uint64_t ResidentTable::BytesFor(std::span<const size_t> sizes) {
  return std::reduce(sizes.begin(), sizes.end(), sizes.size() * HashIndex::kBytesPerEntry);
}

std::vector<char*> ResidentTable::Allocate(size_t worker, std::span<const size_t> sizes) {
  Shelf& shelf = shelves_[worker];
  shelf.records += sizes.size();
  std::vector<char*> starts(sizes.size());
  for (size_t row = 0; row < sizes.size();) {
    const auto room = [&] { return shelf.blocks.back().memory.get_deleter().capacity - shelf.blocks.back().size; };
    if (shelf.blocks.empty() || room() < sizes[row]) shelf.blocks.push_back({context_->pool().Allocate(sizes[row])});
    Block& block = shelf.blocks.back();
    char* next = block.memory.get() + block.size;
    for (size_t left = room(); row < sizes.size() && sizes[row] <= left; left -= sizes[row++])
      starts[row] = std::exchange(next, next + sizes[row]);
    block.size = static_cast<size_t>(next - block.memory.get());
  }
  return starts;
}

std::vector<ResidentTable::Block*> ResidentTable::AllBlocks() {
  std::vector<Block*> blocks;
  for (Shelf& shelf : shelves_) {
    for (Block& block : shelf.blocks) blocks.push_back(&block);
  }
  return blocks;
}

void ResidentTable::Index(uint8_t repeated) {
  const std::vector<Block*> blocks = AllBlocks();
  context_->progress().Begin("index", 0);
  uint64_t records = 0;
  for (const Shelf& shelf : shelves_) records += shelf.records;
  uint64_t bytes = 0;
  for (const Block* block : blocks) bytes += block->size;
  constexpr uint64_t kMostPrefetched = 256;
  usual_size_ = std::clamp<uint64_t>(bytes / std::max<uint64_t>(records, 1), 1, kMostPrefetched);
  index_.ResetLarge(records, *context_);
  context_->ParallelFor(blocks.size(), [&](size_t /*worker*/, size_t number) {
    std::vector<RowRecord> rows;
    rows.reserve(blocks[number]->size / RowRecord::kHeaderSize);
    const auto insert = [&](RowRecord row) {
      const auto address = reinterpret_cast<uint64_t>(row.data());
      const uint64_t first = index_.InsertConcurrently(row.hash(), address, HasHash(row.hash()));
      if (first == address) return;
      RecordAt(first).Mark(repeated);
      row.Mark(repeated);
    };
    ForEachRecord({blocks[number]->memory.get(), blocks[number]->size}, [&](RowRecord row) {
      index_.Prefetch(row.hash());
      rows.push_back(row);
    });
    std::ranges::for_each(rows, insert);
    context_->progress().AddRows(rows.size());
  });
}

std::vector<RowRecord> ResidentTable::Find(std::span<const uint64_t> hashes) const {
  const size_t count = hashes.size();
  std::vector<RowRecord> found(count);
  for (size_t row = 0; row < std::min(count, kLookahead); ++row) index_.Prefetch(hashes[row]);
  // The first loop trusts the index's tags, so that it never waits for a record.
  for (size_t row = 0; row < count; ++row) {
    if (row + kLookahead < count) index_.Prefetch(hashes[row + kLookahead]);
    found[row] = RecordAt(index_.Find(hashes[row], [](uint64_t /*address*/) { return true; }));
    if (found[row].data() == nullptr) continue;
    for (size_t at = 0; at < usual_size_; at += 64) __builtin_prefetch(found[row].data() + at);
    __builtin_prefetch(found[row].data() + usual_size_ - 1);
  }
  for (size_t row = 0; row < count; ++row) {
    if (found[row].data() != nullptr && found[row].hash() != hashes[row])
      found[row] = RecordAt(index_.Find(hashes[row], HasHash(hashes[row])));
  }
  return found;
}

void ResidentTable::Unmark(uint8_t marks) {
  const std::vector<Block*> blocks = AllBlocks();
  context_->ParallelFor(blocks.size(), [&](size_t /*worker*/, size_t number) {
    ForEachRecord({blocks[number]->memory.get(), blocks[number]->size}, [&](RowRecord row) { row.Unmark(marks); });
  });
}

void ResidentTable::Drain(const std::function<void(size_t, std::string_view)>& visit) {
  index_ = HashIndex();
  const std::vector<Block*> blocks = AllBlocks();
  context_->ParallelFor(blocks.size(), [&](size_t worker, size_t number) {
    const Block block = std::move(*blocks[number]);
    visit(worker, {block.memory.get(), block.size});
  });
}

}  // namespace tieout
