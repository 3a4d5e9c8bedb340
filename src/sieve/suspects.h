#pragma once

#include <cstdint>

#include "base/bucket.h"
#include "match/row_store.h"
#include "match/table_pair.h"

namespace tieout {

/// Says where a row can be read again.
struct RowPlace {
  uint32_t split = 0;
  uint32_t position = 0;
};

/// Lists the rows that the sieve could not prove equal and did not keep. All workers share one list.
class Suspects {
 public:
  Suspects(const TablePair& tables, Context& context);

  void Add(size_t worker, Side side, RowPlace place);
  /// Reads the rows again, on all workers, and puts them in the store.
  void Fetch(RowStore& store);

 private:
  void FetchSplit(size_t worker, uint64_t split, std::span<const uint32_t> positions, RowStore& store) const;

  TablePair tables_;
  Context* context_;
  /// The splits of both sides are numbered together, the left side's first.
  uint64_t left_splits_;
  uint64_t all_splits_;
  /// Each partition holds the places in a range of splits.
  Partitions places_;
};

}  // namespace tieout
