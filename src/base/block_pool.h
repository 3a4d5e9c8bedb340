#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "base/buffer.h"

namespace tieout {

/// The memory for everything that grows with the rows, in blocks of one size, so that what one stage frees
/// serves the next. It never refuses: users spill while it is `full()`. Any thread may call it.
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

  /// One block, or `at_least` bytes if that is more. `Buffer::kPadding` bytes past the end may be read.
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

/// Zeroed memory for one large table that is read at random, in huge pages if the system gives them.
Buffer AllocateTable(size_t size);

}  // namespace tieout
