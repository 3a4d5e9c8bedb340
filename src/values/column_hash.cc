#include "values/column_hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>
#include <string>

namespace tieout {
namespace {

// This is flattened, so that a call with a known width compiles to only that width's branch of the hash.
[[gnu::flatten]] inline Hash128 Hash(const void* bytes, size_t size, uint64_t seed) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, size, seed);
  return {.low = hash.low64, .high = hash.high64};
}

// NULLs and misfits are hashed under the inverted seed, which keeps them apart from every stored cell.
Hash128 NullHash(uint64_t seed) { return Hash("", 0, ~seed); }
Hash128 MisfitHash(const std::string& canonical, uint64_t seed) {
  return Hash(canonical.data(), canonical.size(), ~seed);
}

template <typename CellHash>
void AddEach(const Column& column, uint64_t seed, std::span<Hash128> sums, const CellHash& hash_of) {
  const size_t rows = column.rows;
  if (!column.valid) {
    for (size_t row = 0; row < rows; ++row) sums[row] += hash_of(row);
    return;
  }
  const Hash128 null = NullHash(seed);
  const char* valid = column.valid.data();
  for (size_t row = 0; row < rows; ++row) {
    const Hash128 hash = hash_of(row);
    // This selects with masks, because NULLs come at random and a branch on them would be mispredicted.
    const uint64_t keep = -static_cast<uint64_t>(valid[row]);
    sums[row] += {.low = (hash.low & keep) | (null.low & ~keep), .high = (hash.high & keep) | (null.high & ~keep)};
  }
}

const Hash128* EntryHashes(Dictionary& dictionary, uint64_t seed) {
  if (!dictionary.hashes || dictionary.hash_seed != seed) {
    // There is one spare hash, because the code of a NULL may refer to it when the dictionary is empty.
    dictionary.hashes = Buffer::Filled((dictionary.entries.rows + 1) * sizeof(Hash128), 0);
    dictionary.hash_seed = seed;
    AddByteHashes(dictionary.entries, seed, {dictionary.hashes.as<Hash128>(), dictionary.entries.rows});
  }
  return dictionary.hashes.as<Hash128>();
}

}  // namespace

uint64_t HashBytes(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

Hash128 WideHash(std::string_view bytes, uint64_t seed) { return Hash(bytes.data(), bytes.size(), seed); }

uint64_t ColumnSeed(uint64_t run_seed, size_t column) {
  return XXH3_64bits_withSeed(&column, sizeof(column), run_seed);
}

void AddByteHashes(const Column& column, uint64_t seed, std::span<Hash128> sums) {
  if (column.dictionary) {
    const Hash128* hashes = EntryHashes(*column.dictionary, seed);
    AddEach(column, seed, sums,
            [hashes, codes = column.codes.as<uint32_t>()](size_t row) { return hashes[codes[row]]; });
  } else if (column.width == 0) {
    AddEach(column, seed, sums,
            [seed, views = column.views()](size_t row) { return Hash(views[row].data(), views[row].size(), seed); });
  } else {
    WithWidth(column.width, [&](auto width) {
      AddEach(column, seed, sums, [seed, width, cells = column.values.data()](size_t row) {
        return Hash(cells + row * width, width, seed);
      });
    });
  }
}

void AddCellHashes(const ColumnPair& pair, Likeness likeness, Side side, const Column& column, uint64_t seed,
                   std::span<Hash128> sums) {
  std::string canonical;
  const auto hash_of_value = [&](size_t row) {
    canonical.clear();
    pair.AppendLikeness(likeness, side, column, row, canonical);
    return MisfitHash(canonical, seed);
  };
  if (likeness == Likeness::kIdentical && pair.stored_alike()) {
    AddByteHashes(column, seed, sums);
  } else if (likeness == Likeness::kRelaxed && pair.relaxations().relaxes_text()) {
    for (size_t row = 0; row < column.rows; ++row) sums[row] += hash_of_value(row);
  } else {
    const Conformed conformed = pair.Conform(side, column);
    AddByteHashes(conformed.column, seed, sums);
    // A misfit's slot has already added the hash of NULL, which is harmless because it does so on both sides.
    for (const uint32_t row : conformed.misfits) sums[row] += hash_of_value(row);
  }
}

bool HashesOneWay(const ColumnPair& pair) {
  return pair.unlike_is_changed() || (!pair.stored_alike() && !pair.relaxations().relaxes_text());
}

}  // namespace tieout
