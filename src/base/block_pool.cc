#include "base/block_pool.h"

#include <sys/mman.h>

#include <cstring>
#include <new>

namespace tieout {
namespace {

// Huge pages save most of the cost of first touching the memory and of scattering rows over it.
constexpr size_t kHugePage = size_t{2} << 20;
constexpr size_t kSlabSize = 4 * kHugePage;
constexpr size_t kMappedSize = kSlabSize + kHugePage;

}  // namespace

Buffer AllocateTable(size_t size) {
  Buffer table(size);
  void* first = table.data();
  size_t space = size;
  if (std::align(kHugePage, kHugePage, first, space) != nullptr)
    madvise(first, space / kHugePage * kHugePage, MADV_HUGEPAGE);
  return table;
}

BlockPool::~BlockPool() {
  for (char* slab : slabs_) munmap(slab, kMappedSize);
}

BlockPool::Memory BlockPool::Allocate(size_t at_least) {
  if (at_least > block_size_) {
    Memory memory(new char[at_least + Buffer::kPadding], {.pool = this, .capacity = at_least});
    used_ += at_least;
    return memory;
  }
  const std::scoped_lock lock(mutex_);
  if (free_.empty()) AddSlab();
  Memory memory(free_.back(), {.pool = this, .capacity = block_size_});
  free_.pop_back();
  used_ += block_size_;
  return memory;
}

void BlockPool::Free(char* bytes, size_t capacity) {
  used_ -= capacity;
  if (capacity > block_size_) {
    delete[] bytes;
    return;
  }
  const std::scoped_lock lock(mutex_);
  free_.push_back(bytes);
}

void BlockPool::AddSlab() {
  // The padding also staggers the blocks, whose write positions would otherwise share a few cache sets.
  const size_t stride = block_size_ + Buffer::kPadding;
  const size_t blocks = kSlabSize / stride;
  // The free list is reserved here because Free runs in destructors, where it must not allocate.
  if (free_.capacity() < (slabs_.size() + 1) * blocks) free_.reserve(2 * (slabs_.size() + 1) * blocks);
  void* mapped = mmap(nullptr, kMappedSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  slabs_.push_back(static_cast<char*>(mapped));
  size_t space = kMappedSize;
  char* slab = static_cast<char*>(std::align(kHugePage, kSlabSize, mapped, space));
  // A small run touches little of its one slab, and should not wait for whole huge pages to be cleared.
  if (slabs_.size() > 1) madvise(slab, kSlabSize, MADV_HUGEPAGE);
  for (size_t block = blocks; block-- > 0;) free_.push_back(slab + block * stride);
}

}  // namespace tieout
