#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "base/block_pool.h"
#include "base/buffer.h"
#include "base/context.h"
#include "base/file.h"

namespace tieout {

/// Holds records in blocks, each of which is in memory or in a temporary file. No record spans two blocks.
class Bucket {
 public:
  struct Block {
    BlockPool::Memory memory;
    std::shared_ptr<TempFile> file;
    uint64_t offset = 0;
    size_t size = 0;
  };

  void Add(Block block);
  void Absorb(Bucket other);

  uint64_t bytes() const { return bytes_; }

  size_t block_count() const { return blocks_.size(); }
  /// Returns one block. It stays valid while the bucket lives and `scratch` is not modified.
  std::string_view ReadBlock(size_t index, Buffer& scratch) const;
  /// Visits each block, loading only one spilled block into memory at a time.
  void ForEachBlock(const std::function<void(std::string_view)>& visit) const;
  /// Returns all blocks at once. They stay valid while the bucket lives and `scratch` is not modified.
  std::vector<std::string_view> Load(Buffer& scratch) const;

  /// Returns the records as a vector. Every record must be one plain value of type `T`.
  template <typename T>
  std::vector<T> Values() const {
    std::vector<T> values(bytes_ / sizeof(T));
    char* next = reinterpret_cast<char*>(values.data());
    ForEachBlock([&](std::string_view block) { next += block.copy(next, block.size()); });
    return values;
  }

 private:
  std::vector<Block> blocks_;
  uint64_t bytes_ = 0;
};

/// Fills buckets from one thread. A block that fills up while the pool is full goes to a temporary file.
class alignas(64) BucketWriter {
 public:
  BucketWriter(Context& context, size_t buckets);

  /// Returns room for one record, which the caller must fill before the next call.
  char* Append(size_t bucket, size_t size) {
    Cursor& cursor = cursors_[bucket];
    if (static_cast<size_t>(cursor.end - cursor.next) < size) [[unlikely]] {
      StartBlock(bucket, size);
    }
    // The processor follows a few streams of writes by itself, but not hundreds.
    __builtin_prefetch(cursor.next + size + 64, 1);
    return std::exchange(cursor.next, cursor.next + size);
  }

  /// Removes and returns a bucket. Once appending has ended, different threads may take different buckets at once.
  Bucket Take(size_t bucket);

 private:
  struct Cursor {
    char* next = nullptr;
    char* end = nullptr;
  };

  void StartBlock(size_t bucket, size_t at_least);
  /// Adds the open block to its bucket without spilling it.
  void CloseBlock(size_t bucket);

  Context* context_;
  std::vector<Cursor> cursors_;
  std::vector<BlockPool::Memory> open_;
  std::vector<Bucket> buckets_;
  std::shared_ptr<TempFile> file_;
};

/// Holds buckets that all workers fill at once, each through its own writer.
class Partitions {
 public:
  Partitions(Context& context, size_t count);

  /// Chooses the number of partitions: a power of two that makes each fit in cache, as far as one pass allows.
  static size_t CountFor(const Context& context, uint64_t expected_bytes);

  size_t count() const { return count_; }
  /// Picks a partition by the low bits of the hash. Hash tables within a partition use the high bits.
  size_t Of(uint64_t hash) const { return hash & (count_ - 1); }
  BucketWriter& writer(size_t worker) { return writers_[worker]; }
  Bucket Take(size_t partition);

 private:
  size_t count_;
  std::vector<BucketWriter> writers_;
};

/// Splits a partition and calls `visit(piece)` for each piece. A piece is under the partition limit unless all its
/// hashes are equal. Each record begins with its 64-bit hash, whose lowest byte is ignored because it picked the
/// partition. `size_of` returns the size of a record.
void SplitToFit(Context& context, Bucket partition, size_t (*size_of)(const char* record),
                const std::function<void(Bucket)>& visit);

}  // namespace tieout
