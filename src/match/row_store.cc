#include "match/row_store.h"

#include <numeric>

namespace tieout {
namespace {

uint64_t TextBytes(const Batch& rows) {
  uint64_t bytes = 0;
  for (const Column& column : rows.columns) {
    const std::string_view* cells = column.views();
    for (size_t row = 0; column.width == 0 && row < rows.rows; ++row) bytes += cells[row].size();
  }
  return bytes;
}

}  // namespace

void RowStore::Add(size_t worker, Side side, const Batch& rows) {
  // A small batch may view one long dictionary entry thousands of times, and each record gets a copy.
  constexpr uint64_t kMostBytesAtOnce = 2 << 20;
  if (rows.rows > 1 && TextBytes(rows) > kMostBytesAtOnce) {
    RowList all(rows.rows);
    std::iota(all.begin(), all.end(), 0U);
    Add(worker, side, rows.Take(std::span(all).first(rows.rows / 2)));
    Add(worker, side, rows.Take(std::span(all).subspan(rows.rows / 2)));
    return;
  }
  const Buffer records = codecs_[side].Encode(rows, hasher_.KeyHashes(side, rows));
  ForEachRecord(records.view(), [&](RowRecord record) { Add(worker, record); });
}

}  // namespace tieout
