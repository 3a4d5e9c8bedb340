#include "explain/evidence/table_partners.h"

#include <algorithm>

#include "source/scan.h"
#include "values/column_hash.h"

namespace tieout {
namespace {

/// Samples some fields by the hash of the columns that pair the rows, so that both sides give the same rows.
RowSample::Drawn SampleByKey(const Round& round, Side side, const std::vector<int>& fields) {
  const Pairing& pairing = round.pairing();
  Source& source = *round.run().tables().sources[side];
  // A request may name a column only once.
  std::vector<int> read = fields;
  std::vector<size_t> key_places;
  for (const int field : pairing.Fields(side, pairing.identity_end())) {
    key_places.push_back(static_cast<size_t>(std::ranges::find(read, field) - read.begin()));
    if (key_places.back() == read.size()) read.push_back(field);
  }
  std::vector<uint32_t> widths(fields.size());
  std::ranges::transform(fields, widths.begin(),
                         [&](int field) { return source.fields()[static_cast<size_t>(field)].type.width; });
  RowSample sample(widths, {.rows = 512, .bytes = 4 << 20});
  ScanTable("sample partners", source, read, round.context(), [&](size_t /*worker*/, const Batch& batch) {
    std::vector<Hash128> sums(batch.rows);
    for (size_t key = 0; key < pairing.identity_end(); ++key)
      AddCellHashes(pairing.pairs[key], Likeness::kRelaxed, side, batch.columns[key_places[key]], ColumnSeed(0, key),
                    sums);
    std::vector<uint64_t> ranks(batch.rows);
    std::ranges::transform(sums, ranks.begin(), Mix);
    sample.OfferAll(ranks, batch);
  });
  return sample.Draw();
}

/// Lines up the rows whose rank occurs once on each side.
Both<Batch> LineUpByRank(const Both<RowSample::Drawn>& samples) {
  Both<RowList> rows;
  for (const uint64_t rank : samples[kLeft].ranks) {
    const Both<std::ranges::subrange<std::vector<uint64_t>::const_iterator>> found = {
        std::ranges::equal_range(samples[kLeft].ranks, rank), std::ranges::equal_range(samples[kRight].ranks, rank)};
    if (found[kLeft].size() != 1 || found[kRight].size() != 1) continue;
    for (const Side side : kSides)
      rows[side].push_back(static_cast<uint32_t>(found[side].begin() - samples[side].ranks.begin()));
  }
  return {samples[kLeft].rows.Take(rows[kLeft]), samples[kRight].rows.Take(rows[kRight])};
}

}  // namespace

Both<Batch> SampleTablePartners(const Round& round, const Both<std::vector<int>>& fields) {
  return LineUpByRank({SampleByKey(round, kLeft, fields[kLeft]), SampleByKey(round, kRight, fields[kRight])});
}

}  // namespace tieout
