#pragma once

#include <functional>
#include <vector>

#include "compare/row_hasher.h"
#include "match/table_pair.h"

namespace tieout {

/// Holds two hashes for each of some rows. Partners have the same `keys`, and they have the same `rows` if they are
/// identical in all that the fingerprint covers.
struct Fingerprints {
  std::vector<uint64_t> keys;
  std::vector<Hash128> rows;
};

/// Says what a fingerprint covers besides the keys.
struct FingerprintBasis {
  /// Lists the column pairs whose cells are hashed, in ascending order.
  std::vector<size_t> pairs;
  /// Is true if each record's bytes in the file are hashed. `pairs` is then empty.
  bool is_raw = false;

  static FingerprintBasis AllCells(const Pairing& pairing);
  /// Returns whether equal raw records are identical rows. That takes one dialect, and the columns in one order.
  static bool CanBeRaw(const TablePair& tables);
};

/// Computes the fingerprints of rows. Any thread may use it.
class Fingerprinter {
 public:
  /// Past this many columns, a page of each no longer fits in cache at once.
  static constexpr size_t kWideColumns = 32;

  Fingerprinter(const TablePair& tables, FingerprintBasis basis, Context& context);

  /// Returns the fingerprints of a batch that is laid out by slot. For a raw basis, its last column holds the records.
  Fingerprints Of(Side side, const Batch& batch) const;

  /// Reads a split, and visits its rows in batches that are laid out by slot. Only the columns of the slots in `wanted`
  /// are sure to be filled in. It may stop after `enough` rows.
  void Scan(Side side, size_t split, const std::vector<size_t>& wanted,
            const std::function<void(const SourceBatch&, const Fingerprints&)>& visit, size_t enough = SIZE_MAX) const;

 private:
  struct Sums {
    std::vector<Hash128> keys;
    std::vector<Hash128> rows;
  };

  Sums Start(size_t rows) const;
  void AddColumn(Side side, size_t pair, const Column& column, Sums& sums, size_t first_row) const;
  Fingerprints Finish(Sums sums) const;
  Fingerprints ScanByColumn(Side side, ReadRequest request, size_t rows) const;

  TablePair tables_;
  FingerprintBasis basis_;
  Context* context_;
  RowHasher hasher_;
  /// This is the number of key columns. A multiset has none, and its rows are grouped by their fingerprints.
  size_t keys_;
  /// Lists the keys and the pairs of the basis.
  std::vector<size_t> hashed_;
};

/// Returns the numbers from 0 up to, but not including, `end`.
std::vector<size_t> SlotsBefore(size_t end);

}  // namespace tieout
