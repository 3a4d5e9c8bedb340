#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>

#include "base/block_pool.h"
#include "base/buffer.h"
#include "base/context.h"

namespace tieout {

/// Maps hashes to values from 1 up to 2^48, such as row numbers or addresses, by linear probing. It stores no keys:
/// the caller's `is_same(value)` says whether a stored value has the key that is looked for. A slot keeps 16 bits of
/// its hash beside the value, so `is_same` is seldom called for another key.
class HashIndex {
 public:
  static constexpr size_t kBytesPerEntry = 14;

  HashIndex() = default;
  explicit HashIndex(size_t entries) { Reset(entries); }
  HashIndex(const HashIndex& other) : slots_(Buffer::CopyOf(other.slots_.view())), size_(other.size_) {}
  HashIndex(HashIndex&&) = default;
  HashIndex& operator=(const HashIndex& other) { return *this = HashIndex(other); }
  HashIndex& operator=(HashIndex&&) = default;
  ~HashIndex() = default;

  /// Empties the index, and makes room for up to `entries` values.
  void Reset(size_t entries) {
    Resize(2 * entries + 1);
    std::memset(slots(), 0, size_ * sizeof(uint64_t));
  }

  /// Does the same on all workers for a large index, which takes `kBytesPerEntry`.
  void ResetLarge(size_t entries, Context& context) {
    constexpr size_t kSlotsAtOnce = 1 << 19;
    Resize(entries * kBytesPerEntry / sizeof(uint64_t) + 2);
    context.ParallelFor(size_ / kSlotsAtOnce + 1, [&](size_t /*worker*/, size_t part) {
      std::fill(slots() + part * kSlotsAtOnce, slots() + std::min(size_, (part + 1) * kSlotsAtOnce), 0);
    });
  }

  void Prefetch(uint64_t hash) const { __builtin_prefetch(slots() + HomeOf(hash)); }

  /// Returns the value that a lookup would try first. It is only good for prefetching.
  uint64_t Peek(uint64_t hash) const { return slots()[HomeOf(hash)] & kValueBits; }

  /// Returns the value of a key, or 0 if it has none.
  template <typename IsSame>
  uint64_t Find(uint64_t hash, const IsSame& is_same) const {
    size_t slot = HomeOf(hash);
    while (slots()[slot] != 0 && !Holds(slots()[slot], hash, is_same)) slot = Next(slot);
    return slots()[slot] & kValueBits;
  }

  /// Gives a key this value unless it has one already, and returns the value that it then has.
  template <typename IsSame>
  uint64_t Insert(uint64_t hash, uint64_t value, const IsSame& is_same) {
    size_t slot = HomeOf(hash);
    while (slots()[slot] != 0 && !Holds(slots()[slot], hash, is_same)) slot = Next(slot);
    if (slots()[slot] == 0) slots()[slot] = TagOf(hash) | value;
    return slots()[slot] & kValueBits;
  }

  /// Does the same as `Insert`, but several threads may call it at once.
  template <typename IsSame>
  uint64_t InsertConcurrently(uint64_t hash, uint64_t value, const IsSame& is_same) {
    for (size_t slot = HomeOf(hash);; slot = Next(slot)) {
      const std::atomic_ref shared(slots()[slot]);
      uint64_t held = shared.load(std::memory_order_relaxed);
      if (held == 0 && shared.compare_exchange_strong(held, TagOf(hash) | value, std::memory_order_relaxed))
        return value;
      if (Holds(held, hash, is_same)) return held & kValueBits;
    }
  }

 private:
  static constexpr uint64_t kValueBits = (uint64_t{1} << 48) - 1;

  void Resize(size_t slots) {
    size_ = slots;
    if (slots_.size() < size_ * sizeof(uint64_t)) slots_ = AllocateTable(size_ * sizeof(uint64_t));
  }

  // The lowest byte of a hash picks its partition, the next two are its tag, and the highest bits pick its slot.
  static uint64_t TagOf(uint64_t hash) { return hash >> 8 << 48; }
  size_t HomeOf(uint64_t hash) const { return static_cast<size_t>((UInt128{hash} * size_) >> 64); }
  size_t Next(size_t slot) const { return slot + 1 == size_ ? 0 : slot + 1; }
  uint64_t* slots() const { return slots_.as<uint64_t>(); }

  template <typename IsSame>
  static bool Holds(uint64_t slot, uint64_t hash, const IsSame& is_same) {
    return (slot & ~kValueBits) == TagOf(hash) && is_same(slot & kValueBits);
  }

  Buffer slots_;
  size_t size_ = 0;
};

}  // namespace tieout
