#include "base/bucket.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>
#include <optional>

namespace tieout {
namespace {

/// Returns whether all records have the same hash, in which case splitting would only copy them.
bool HasOneHash(const Bucket& bucket, size_t (*size_of)(const char*)) {
  Buffer scratch;
  std::optional<uint64_t> hash;
  for (size_t index = 0; index < bucket.block_count(); ++index) {
    const std::string_view block = bucket.ReadBlock(index, scratch);
    for (const char* record = block.begin(); record != block.end(); record += size_of(record)) {
      if (hash && *hash != Load<uint64_t>(record)) return false;
      hash = Load<uint64_t>(record);
    }
  }
  return true;
}

void SplitOnBits(Context& context, Bucket bucket, size_t (*size_of)(const char*), int shift, uint64_t limit,
                 const std::function<void(Bucket)>& visit) {
  if (bucket.bytes() <= limit || shift >= 64 || HasOneHash(bucket, size_of)) {
    if (bucket.bytes() > 0) visit(std::move(bucket));
    return;
  }
  const size_t pieces = std::min<size_t>(std::bit_ceil(2 * bucket.bytes() / limit), 64);
  BucketWriter writer(context, pieces);
  uint64_t bits_in_all = ~uint64_t{0};
  uint64_t bits_in_any = 0;
  bucket.ForEachBlock([&](std::string_view block) {
    context.CheckInterrupt();
    for (const char* record = block.begin(); record != block.end();) {
      const auto hash = Load<uint64_t>(record);
      const size_t size = size_of(record);
      std::memcpy(writer.Append((hash >> shift) & (pieces - 1), size), record, size);
      bits_in_all &= hash;
      bits_in_any |= hash;
      record += size;
    }
  });
  bucket = Bucket();
  // Skip the hash bits on which all records agree, since they split nothing. If none is left, this is one hot key.
  const int used = shift + std::countr_zero(pieces);
  const int next_shift = used >= 64 ? 64 : used + std::countr_zero((bits_in_all ^ bits_in_any) >> used);
  for (size_t piece = 0; piece < pieces; ++piece)
    SplitOnBits(context, writer.Take(piece), size_of, next_shift, limit, visit);
}

}  // namespace

void Bucket::Add(Block block) {
  bytes_ += block.size;
  blocks_.push_back(std::move(block));
}

void Bucket::Absorb(Bucket other) {
  bytes_ += other.bytes_;
  std::ranges::move(other.blocks_, std::back_inserter(blocks_));
}

std::string_view Bucket::ReadBlock(size_t index, Buffer& scratch) const {
  const Block& block = blocks_[index];
  if (!block.file) return {block.memory.get(), block.size};
  if (scratch.size() < block.size) scratch = Buffer(block.size);
  block.file->ReadAt(block.offset, block.size, scratch.data());
  return {scratch.data(), block.size};
}

void Bucket::ForEachBlock(const std::function<void(std::string_view)>& visit) const {
  Buffer scratch;
  for (size_t index = 0; index < blocks_.size(); ++index) visit(ReadBlock(index, scratch));
}

std::vector<std::string_view> Bucket::Load(Buffer& scratch) const {
  size_t spilled_bytes = 0;
  for (const Block& block : blocks_) spilled_bytes += block.file ? block.size : 0;
  if (scratch.size() < spilled_bytes) {
    scratch = Buffer();
    scratch = Buffer(spilled_bytes + spilled_bytes / 8);
  }
  std::vector<std::string_view> loaded;
  loaded.reserve(blocks_.size());
  char* next = scratch.data();
  for (const Block& block : blocks_) {
    loaded.emplace_back(block.file ? next : block.memory.get(), block.size);
    if (block.file) block.file->ReadAt(block.offset, block.size, std::exchange(next, next + block.size));
  }
  return loaded;
}

BucketWriter::BucketWriter(Context& context, size_t buckets)
    : context_(&context), cursors_(buckets), open_(buckets), buckets_(buckets) {}

Bucket BucketWriter::Take(size_t bucket) {
  CloseBlock(bucket);
  return std::exchange(buckets_[bucket], Bucket());
}

void BucketWriter::StartBlock(size_t bucket, size_t at_least) {
  BlockPool& pool = context_->pool();
  BlockPool::Memory& open = open_[bucket];
  if (open && pool.full()) {
    if (!file_) file_ = std::make_shared<TempFile>(context_->temp_directory(), "temporary data");
    const std::string_view filled(open.get(), cursors_[bucket].next);
    buckets_[bucket].Add({.memory = {}, .file = file_, .offset = file_->Append(filled), .size = filled.size()});
    context_->spilled_bytes() += filled.size();
    if (at_least > pool.block_size() || open.get_deleter().capacity > pool.block_size()) open.reset();
  } else {
    CloseBlock(bucket);
  }
  if (!open) open = pool.Allocate(at_least);
  cursors_[bucket] = {.next = open.get(), .end = open.get() + open.get_deleter().capacity};
}

void BucketWriter::CloseBlock(size_t bucket) {
  if (!open_[bucket]) return;
  const auto size = static_cast<size_t>(cursors_[bucket].next - open_[bucket].get());
  buckets_[bucket].Add({.memory = std::move(open_[bucket]), .file = nullptr, .offset = 0, .size = size});
  cursors_[bucket] = {};
}

Partitions::Partitions(Context& context, size_t count) : count_(count) {
  writers_.reserve(context.threads());
  for (size_t worker = 0; worker < context.threads(); ++worker) writers_.emplace_back(context, count);
}

size_t Partitions::CountFor(const Context& context, uint64_t expected_bytes) {
  constexpr uint64_t kCachedBytes = 256 << 10;
  const size_t wanted = std::max<size_t>(expected_bytes / kCachedBytes, 4 * context.threads());
  return std::min(std::bit_ceil(wanted), Context::kMaxPartitions);
}

Bucket Partitions::Take(size_t partition) {
  Bucket bucket;
  for (BucketWriter& writer : writers_) bucket.Absorb(writer.Take(partition));
  return bucket;
}

void SplitToFit(Context& context, Bucket partition, size_t (*size_of)(const char*),
                const std::function<void(Bucket)>& visit) {
  SplitOnBits(context, std::move(partition), size_of, std::countr_zero(Context::kMaxPartitions),
              context.partition_limit(), visit);
}

}  // namespace tieout
