#include "sieve/fingerprinter.h"

#include <algorithm>
#include <numeric>

namespace tieout {
namespace {

std::vector<size_t> UnionOf(const std::vector<size_t>& a, const std::vector<size_t>& b) {
  std::vector<size_t> both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

}  // namespace

std::vector<size_t> SlotsBefore(size_t end) {
  std::vector<size_t> slots(end);
  std::iota(slots.begin(), slots.end(), size_t{0});
  return slots;
}

FingerprintBasis FingerprintBasis::AllCells(const Pairing& pairing) {
  return {.pairs = SlotsBefore(pairing.compared_end)};
}

bool FingerprintBasis::CanBeRaw(const TablePair& tables) {
  const Pairing& pairing = *tables.pairing;
  const std::string dialect = tables.sources[kLeft]->RawDialect();
  return !dialect.empty() && dialect == tables.sources[kRight]->RawDialect() && pairing.rows_stored_alike() &&
         pairing.matching != Matching::kByPosition && pairing.Fields(kLeft) == pairing.Fields(kRight);
}

Fingerprinter::Fingerprinter(const TablePair& tables, FingerprintBasis basis, Context& context)
    : tables_(tables),
      basis_(std::move(basis)),
      context_(&context),
      hasher_(*tables.pairing, context),
      keys_(tables.pairing->matching == Matching::kMultiset ? 0 : tables.pairing->identity_end()),
      hashed_(UnionOf(SlotsBefore(keys_), basis_.pairs)) {}

Fingerprinter::Sums Fingerprinter::Start(size_t rows) const {
  return {.keys = std::vector<Hash128>(keys_ > 0 ? rows : 0), .rows = std::vector<Hash128>(rows)};
}

void Fingerprinter::AddColumn(Side side, size_t pair, const Column& column, Sums& sums, size_t first_row) const {
  if (pair < keys_) {
    hasher_.AddColumn(Likeness::kRelaxed, side, pair, column, std::span(sums.keys).subspan(first_row));
    // `Finish` adds the keys' sums to the rows', so most keys need not be hashed again.
    if (HashesOneWay(tables_.pairing->pairs[pair]) || !std::ranges::binary_search(basis_.pairs, pair)) return;
  }
  hasher_.AddColumn(Likeness::kIdentical, side, pair, column, std::span(sums.rows).subspan(first_row));
}

Fingerprints Fingerprinter::Finish(Sums sums) const {
  for (size_t row = 0; row < sums.keys.size(); ++row) sums.rows[row] += sums.keys[row];
  std::vector<uint64_t> keys = hasher_.Narrow(keys_ > 0 ? sums.keys : sums.rows);
  return {.keys = std::move(keys), .rows = std::move(sums.rows)};
}

Fingerprints Fingerprinter::Of(Side side, const Batch& batch) const {
  Sums sums = Start(batch.rows);
  for (const size_t pair : hashed_) AddColumn(side, pair, batch.columns[pair], sums, 0);
  if (basis_.is_raw) AddByteHashes(batch.columns.back(), context_->seed(), sums.rows);
  return Finish(std::move(sums));
}

Fingerprints Fingerprinter::ScanByColumn(Side side, ReadRequest request, size_t rows) const {
  Sums sums = Start(rows);
  for (const size_t pair : hashed_) {
    request.columns = {tables_.pairing->slots[side][pair].field};
    ForEachBatch(*tables_.sources[side], request, *context_, [&](const SourceBatch& batch) {
      AddColumn(side, pair, batch.columns[0], sums, batch.positions.front());
    });
  }
  return Finish(std::move(sums));
}

void Fingerprinter::Scan(Side side, size_t split, const std::vector<size_t>& wanted,
                         const std::function<void(const SourceBatch&, const Fingerprints&)>& visit,
                         size_t enough) const {
  Source& source = *tables_.sources[side];
  const std::vector<Slot>& slots = tables_.pairing->slots[side];
  const std::optional<uint32_t> rows = source.RowsIn(split);
  ReadRequest request{.split = split, .columns = {}};
  RowList head(rows && enough < *rows ? enough : 0);
  std::iota(head.begin(), head.end(), 0U);
  if (!head.empty()) request.positions = head;

  // When columns are read one at a time, the pages and the dictionary in use stay in cache, however wide the table is.
  std::optional<Fingerprints> whole;
  if (rows && source.IsColumnar() && hashed_.size() > kWideColumns && !std::ranges::includes(wanted, hashed_))
    whole = ScanByColumn(side, request, std::min<size_t>(*rows, enough));

  const std::vector<size_t> read = whole ? wanted : UnionOf(wanted, hashed_);
  for (const size_t slot : read) request.columns.push_back(slots[slot].field);
  if (basis_.is_raw) request.columns.push_back(kRawRecord);
  const std::unique_ptr<BatchReader> reader = source.Read(request);
  for (size_t done = 0; done < enough;) {
    context_->CheckInterrupt();
    std::optional<SourceBatch> batch = reader->Next();
    if (!batch) break;
    std::vector<Column> by_slot(read.empty() ? 0 : read.back() + 1);
    for (size_t i = 0; i < read.size(); ++i) by_slot[read[i]] = std::move(batch->columns[i]);
    if (basis_.is_raw) by_slot.push_back(std::move(batch->columns.back()));
    batch->columns = std::move(by_slot);
    const auto part_of = [&](const auto& all) {
      const auto first = all.begin() + static_cast<ptrdiff_t>(done);
      return std::vector(first, first + static_cast<ptrdiff_t>(batch->rows));
    };
    visit(*batch, whole ? Fingerprints{.keys = part_of(whole->keys), .rows = part_of(whole->rows)} : Of(side, *batch));
    done += batch->rows;
  }
}

}  // namespace tieout
