#include "sieve/suspects.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/file.h"

namespace tieout {

Suspects::Suspects(const TablePair& tables, Context& context)
    : tables_(tables),
      context_(&context),
      left_splits_(tables.sources[kLeft]->split_count()),
      all_splits_(left_splits_ + tables.sources[kRight]->split_count()),
      places_(context, std::min<size_t>(std::bit_ceil(all_splits_), Context::kMaxPartitions)) {
  Ensure(all_splits_ <= UINT32_MAX >> 2, "a split's number fits in 30 bits");
}

void Suspects::Add(size_t worker, Side side, RowPlace place) {
  const uint64_t split = place.split + (side == kRight ? left_splits_ : 0);
  const size_t partition = split * places_.count() / all_splits_;
  Store(places_.writer(worker).Append(partition, sizeof(uint64_t)), split << 32 | place.position);
}

void Suspects::Fetch(RowStore& store) {
  context_->RunStage("fetch suspects", places_.count(), [&](size_t worker, size_t partition) {
    std::vector<uint64_t> places = places_.Take(partition).Values<uint64_t>();
    std::ranges::sort(places);
    RowList positions;
    for (size_t i = 0; i < places.size(); ++i) {
      positions.push_back(static_cast<uint32_t>(places[i]));
      if (i + 1 < places.size() && places[i + 1] >> 32 == places[i] >> 32) continue;
      FetchSplit(worker, places[i] >> 32, positions, store);
      positions.clear();
    }
  });
}

void Suspects::FetchSplit(size_t worker, uint64_t split, std::span<const uint32_t> positions, RowStore& store) const {
  const Side side = split < left_splits_ ? kLeft : kRight;
  const ReadRequest request{.split = split - (side == kRight ? left_splits_ : 0),
                            .columns = tables_.pairing->Fields(side),
                            .positions = positions};
  size_t fetched = 0;
  ForEachBatch(*tables_.sources[side], request, *context_, [&](const Batch& rows) {
    store.Add(worker, side, rows);
    fetched += rows.rows;
  });
  if (fetched != positions.size()) FailChanged(tables_.sources[side]->name());
  context_->progress().AddRows(fetched);
}

}  // namespace tieout
