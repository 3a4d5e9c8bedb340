#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "values/column_hash.h"

namespace tieout {

/// Hashes whole lines of a file. Lines of a usual length use NH, the hash inside UMAC, which sums one wide product for
/// each 16 bytes. Under random keys, two different lines collide with a chance of at most 2^-64. NH has fewer branches
/// on the length than XXH3, and such branches are mispredicted from line to line.
class RecordHasher {
 public:
  explicit RecordHasher(uint64_t seed);

  /// Adds each record's hash to its row's sum. `records` must be text without NULLs.
  void Add(const Column& records, std::span<Hash128> sums) const;

 private:
  static constexpr size_t kStep = 64;
  static constexpr size_t kLongest = 1024;

  Hash128 Of(std::string_view record) const;

  uint64_t seed_;
  /// There is one key for each 64-bit word of a line, and then two for its length.
  std::array<uint64_t, kLongest / sizeof(uint64_t) + 2> keys_{};
};

}  // namespace tieout
