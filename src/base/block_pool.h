#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "base/buffer.h"

namespace tieout {

/// Provides the memory for everything that grows with the number of rows. Blocks have one size, so the next stage can
/// reuse what one stage frees. The pool does not enforce its budget: callers spill to disk while it is `full()`. It is
/// thread-safe.
class BlockPool {
 public:
  struct Release {
    BlockPool* pool;
    size_t capacity;
    void operator()(char* bytes) const { pool->Free(bytes, capacity); }
  };
  using Memory = std::unique_ptr<char, Release>;

  BlockPool(size_t block_size, uint64_t budget) : block_size_(block_size), budget_(budget) {}
  BlockPool(const BlockPool&) = delete;
  BlockPool& operator=(const BlockPool&) = delete;
  ~BlockPool();

  /// Allocates one block, or `at_least` bytes if that is more. `Buffer::kPadding` bytes past the end may be read.
  Memory Allocate(size_t at_least);

  size_t block_size() const { return block_size_; }
  bool full() const { return room() == 0; }
  uint64_t room() const {
    const uint64_t used = used_.load(std::memory_order_relaxed);
    return used < budget_ ? budget_ - used : 0;
  }

 private:
  void Free(char* bytes, size_t capacity);
  void AddSlab();

  size_t block_size_;
  uint64_t budget_;
  std::atomic<uint64_t> used_ = 0;
  std::mutex mutex_;
  std::vector<char*> free_;
  std::vector<char*> slabs_;
};

/// Allocates memory for a large table that is read at random, in huge pages if the system provides them.
Buffer AllocateTable(size_t size);

}  // namespace tieout
