#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/context.h"
#include "compare/pairing.h"
#include "values/column_hash.h"

namespace tieout {

/// Hashes rows under the seed of one run.
class RowHasher {
 public:
  RowHasher(const Pairing& pairing, const Context& context)
      : pairing_(&pairing),
        seed_(context.seed()),
        key_mask_(context.tuning().hash_bits < 64 ? (uint64_t{1} << context.tuning().hash_bits) - 1 : ~uint64_t{0}) {}

  void AddColumn(Likeness likeness, Side side, size_t pair, const Column& column, std::span<Hash128> sums) const {
    AddCellHashes(pairing_->pairs[pair], likeness, side, column, ColumnSeed(seed_, pair), sums);
  }

  /// Returns each row's hash over the columns before `end`.
  std::vector<Hash128> Sums(Likeness likeness, Side side, const Batch& batch, size_t end) const {
    std::vector<Hash128> sums(batch.rows);
    for (size_t pair = 0; pair < end; ++pair) AddColumn(likeness, side, pair, batch.columns[pair], sums);
    return sums;
  }

  uint64_t Narrow(const Hash128& sum) const { return Mix(sum) & key_mask_; }

  std::vector<uint64_t> Narrow(std::span<const Hash128> sums) const {
    std::vector<uint64_t> narrow(sums.size());
    for (size_t row = 0; row < sums.size(); ++row) narrow[row] = Narrow(sums[row]);
    return narrow;
  }

  /// Returns hashes that are equal for rows that are partners, and nearly always different for rows that are not.
  std::vector<uint64_t> KeyHashes(Side side, const Batch& batch) const {
    return Narrow(Sums(Likeness::kRelaxed, side, batch, pairing_->identity_end()));
  }

 private:
  const Pairing* pairing_;
  uint64_t seed_;
  uint64_t key_mask_;
};

}  // namespace tieout
