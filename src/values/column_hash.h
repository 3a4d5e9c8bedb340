#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "values/column_pair.h"

namespace tieout {

/// A row's hash is the sum of its cells' hashes, each column under a seed of its own. So columns may be
/// hashed one at a time, in any order.
struct Hash128 {
  uint64_t low = 0;
  uint64_t high = 0;

  Hash128& operator+=(const Hash128& other) {
    low += other.low;
    high += other.high;
    return *this;
  }
  bool operator==(const Hash128&) const = default;
};

uint64_t HashBytes(std::string_view bytes, uint64_t seed);
Hash128 WideHash(std::string_view bytes, uint64_t seed);
uint64_t ColumnSeed(uint64_t run_seed, size_t column);

/// Adds the hash of each cell's bytes to its row's sum.
void AddByteHashes(const Column& column, uint64_t seed, std::span<Hash128> sums);

/// Adds to each row's sum a hash that is equal for cells of either side that are alike under `likeness`.
void AddCellHashes(const ColumnPair& pair, Likeness likeness, Side side, const Column& column, uint64_t seed,
                   std::span<Hash128> sums);

/// Returns whether `AddCellHashes` is the same for every likeness, so that one pass serves both key and fingerprint.
bool HashesOneWay(const ColumnPair& pair);

}  // namespace tieout
