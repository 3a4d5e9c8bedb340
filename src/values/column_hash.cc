#include "values/column_hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

namespace tieout {
namespace {

Hash128 Xxh3(std::string_view bytes, uint64_t seed) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), seed);
  return UInt128{hash.high64} << 64 | hash.low64;
}

// NULLs and misfits are hashed under the inverted seed, which keeps them apart from every stored cell.
Hash128 NullHash(uint64_t seed) { return Xxh3("", ~seed); }
Hash128 MisfitHash(const std::string& canonical, uint64_t seed) { return Xxh3(canonical, ~seed); }

/// Hashes cells with NH, the universal hash inside UMAC, which sums one wide product for each 16 bytes. Under random
/// keys, the hashes of two different cells differ by any given amount with a chance of at most 2^-64, so the bound also
/// holds for sums of them. It is several times as fast as XXH3 on short cells (docs/design.md).
class CellHasher {
 public:
  CellHasher(uint64_t seed, uint32_t width) : seed_(seed) {
    const size_t keys = width == 0 ? keys_.size() : std::min<size_t>(keys_.size(), 2 + kStepWords + width / 8);
    for (size_t i = 0; i < keys; ++i) keys_[i] = ColumnSeed(seed, i);
  }

  template <typename Width>
  Hash128 OfFixed(const char* cell, Width width) const {
    if (width > 16) return OfBytes({cell, width});
    std::array<uint64_t, 2> words{};
    std::memcpy(words.data(), cell, width);
    return Product(words[0], words[1], keys_.data());
  }

  /// Reads up to a step past the end of the cell, so that short cells need no branch on their length.
  Hash128 OfBytes(std::string_view cell) const {
    if (cell.size() > kLongest) [[unlikely]]
      return Xxh3(cell, seed_);
    Hash128 sum = Product(cell.size(), 0, keys_.data());
    const uint64_t* keys = keys_.data() + 2;
    // An empty cell may point nowhere.
    const char* bytes = cell.empty() ? kMasks.data() : cell.data();
    size_t rest = cell.size();
    for (; rest > kStep; rest -= kStep, bytes += kStep, keys += kStepWords) sum += Step(bytes, kStep, keys);
    return sum + Step(bytes, rest, keys);
  }

 private:
  static constexpr size_t kStep = 32;
  static constexpr size_t kStepWords = kStep / sizeof(uint64_t);
  static constexpr size_t kLongest = 512;
  /// The step that begins n bytes before the middle keeps n bytes.
  static constexpr std::array<char, 2 * kStep> kMasks = [] {
    std::array<char, 2 * kStep> masks{};
    std::fill_n(masks.begin(), kStep, '\xFF');
    return masks;
  }();

  static Hash128 Product(uint64_t first, uint64_t second, const uint64_t* keys) {
    return UInt128{first + keys[0]} * (second + keys[1]);
  }

  static Hash128 Step(const char* bytes, size_t size, const uint64_t* keys) {
    const auto word = [&](size_t at) {
      return Load<uint64_t>(bytes + at) & Load<uint64_t>(&kMasks[kStep - size + at]);
    };
    return Product(word(0), word(8), keys) + Product(word(16), word(24), keys + 2);
  }

  uint64_t seed_;
  /// There are two keys for a cell's length, and then one for each of its words.
  std::array<uint64_t, 2 + kLongest / sizeof(uint64_t)> keys_;
};

template <typename CellHash>
void AddEach(const Column& column, uint64_t seed, std::span<Hash128> sums, const CellHash& hash_of) {
  const size_t rows = column.rows;
  Hash128* __restrict const to = sums.data();
  if (!column.valid) {
    for (size_t row = 0; row < rows; ++row) to[row] += hash_of(row);
    return;
  }
  const Hash128 null = NullHash(seed);
  const char* valid = column.valid.data();
  for (size_t row = 0; row < rows; ++row) {
    // This selects with a mask, because NULLs come at random and a branch on them would be mispredicted.
    const auto keep = static_cast<Hash128>(Int128{-static_cast<int64_t>(valid[row])});
    to[row] += ((hash_of(row) ^ null) & keep) ^ null;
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

uint64_t ColumnSeed(uint64_t run_seed, size_t column) {
  return XXH3_64bits_withSeed(&column, sizeof(column), run_seed);
}

void AddByteHashes(const Column& column, uint64_t seed, std::span<Hash128> sums) {
  // Sparse tables have many columns that are all NULL in a batch.
  if (column.valid && column.valid.view().substr(0, column.rows).find('\1') == std::string_view::npos) {
    const Hash128 null = NullHash(seed);
    for (Hash128& sum : sums.first(column.rows)) sum += null;
    return;
  }
  if (column.dictionary) {
    const Hash128* hashes = EntryHashes(*column.dictionary, seed);
    AddEach(column, seed, sums,
            [hashes, codes = column.codes.as<uint32_t>()](size_t row) { return hashes[codes[row]]; });
    return;
  }
  const CellHasher hasher(seed, column.width);
  if (column.width == 0) {
    AddEach(column, seed, sums, [&hasher, views = column.views()](size_t row) { return hasher.OfBytes(views[row]); });
    return;
  }
  WithWidth(column.width, [&](auto width) {
    AddEach(column, seed, sums, [&hasher, width, cells = column.values.data()](size_t row) {
      return hasher.OfFixed(cells + row * width, width);
    });
  });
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
