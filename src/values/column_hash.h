#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "values/column_pair.h"

namespace tieout {

/// A row's hash is the sum of its cells' hashes, each column under a seed of its own. So columns may be hashed one at a
/// time, in any order.
using Hash128 = UInt128;

/// Returns 64 bits that each depend on the whole sum, as hash tables and partitions need.
inline uint64_t Mix(Hash128 sum) {
  const UInt128 product = UInt128{static_cast<uint64_t>(sum) ^ static_cast<uint64_t>(sum >> 64)} * 0x9E3779B97F4A7C15;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

uint64_t HashBytes(std::string_view bytes, uint64_t seed);
uint64_t ColumnSeed(uint64_t run_seed, size_t column);

/// Adds the hash of each cell's bytes to its row's sum.
void AddByteHashes(const Column& column, uint64_t seed, std::span<Hash128> sums);

/// Adds to each row's sum a hash that is equal for cells of either side that are alike under `likeness`.
void AddCellHashes(const ColumnPair& pair, Likeness likeness, Side side, const Column& column, uint64_t seed,
                   std::span<Hash128> sums);

/// Returns whether `AddCellHashes` is the same for every likeness, so that one pass serves both key and fingerprint.
bool HashesOneWay(const ColumnPair& pair);

}  // namespace tieout
