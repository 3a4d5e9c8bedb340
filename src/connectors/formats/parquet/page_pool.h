#pragma once

#include <arrow/memory_pool.h>

#include <cstdint>
#include <functional>
#include <utility>

namespace tieout {

/// A memory pool that refuses sizes far beyond what a valid page could need. The library allocates whatever size a page
/// claims, so a damaged page would otherwise be reported as a lack of memory. The pool uses the system's allocator,
/// because Arrow's own keeps freed memory past the memory limit.
class PagePool final : public arrow::ProxyMemoryPool {
 public:
  /// `most_bytes` returns the largest valid size. It is called only for very large allocations, so it may be slow.
  explicit PagePool(std::function<int64_t()> most_bytes)
      : ProxyMemoryPool(arrow::system_memory_pool()), most_bytes_(std::move(most_bytes)) {}

  arrow::Status Allocate(int64_t size, int64_t alignment, uint8_t** out) override {
    ARROW_RETURN_NOT_OK(CheckSize(size));
    return ProxyMemoryPool::Allocate(size, alignment, out);
  }

  arrow::Status Reallocate(int64_t old_size, int64_t new_size, int64_t alignment, uint8_t** bytes) override {
    ARROW_RETURN_NOT_OK(CheckSize(new_size));
    return ProxyMemoryPool::Reallocate(old_size, new_size, alignment, bytes);
  }

 private:
  arrow::Status CheckSize(int64_t size) const {
    // Some writers understate the sizes of their chunks.
    constexpr int64_t kLeeway = 256 << 20;
    if (size <= kLeeway || size - kLeeway <= most_bytes_()) return arrow::Status::OK();
    return arrow::Status::Invalid("a page claims more bytes than it can hold");
  }

  std::function<int64_t()> most_bytes_;
};

}  // namespace tieout
