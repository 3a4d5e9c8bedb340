#include "explain/evidence/evidence.h"

#include <algorithm>
#include <bit>

#include "result/explanation.h"

namespace tieout {

std::vector<uint32_t> SlotWidths(const Pairing& pairing, Side side, size_t end) {
  std::vector<uint32_t> widths(std::min(end, pairing.slots[side].size()));
  for (size_t slot = 0; slot < widths.size(); ++slot) widths[slot] = pairing.slots[side][slot].reader.stored.width;
  return widths;
}

Evidence::Rows::Rows(const Pairing& pairing, Side side, Context& context)
    : sample(SlotWidths(pairing, side), {.rows = 2048, .bytes = 2 << 20}), spool(context) {
  for (size_t worker = 0; worker < context.threads(); ++worker)
    writers.emplace_back(spool, worker, SlotWidths(pairing, side));
}

void Evidence::Begin(const Pairing& pairing, Context& context) {
  pairing_ = &pairing;
  context_ = &context;
  for (const Status status : kStatuses) rows_.emplace_back(pairing, SideOf(status), context);
  std::vector<uint32_t> widths = SlotWidths(pairing, kLeft, pairing.compared_end);
  std::ranges::copy(SlotWidths(pairing, kRight, pairing.compared_end), std::back_inserter(widths));
  partners_.emplace(std::move(widths), RowSample::Limits{.rows = 512, .bytes = 2 << 20});
  const RowSample::Limits limits{.rows = 512, .bytes = std::max<size_t>((4 << 20) / pairing.compared_end, 2 << 10)};
  for (size_t pair = 0; pair < pairing.compared_end; ++pair) {
    const ColumnPair& rules = pairing.pairs[pair];
    cells_.emplace_back(std::vector{rules.reader(kLeft).stored.width, rules.reader(kRight).stored.width}, limits);
  }
}

void Evidence::OnChanged(size_t worker, const Both<Batch>& rows, const ChangeMasks& masks, const RowList& changed) {
  Rows& kept = Of(Status::kChanged);
  const std::vector<uint64_t> ranks = RanksOf(rows[kLeft], pairing_->keys);
  std::vector<Column> both;
  for (const uint32_t row : changed) {
    if (partners_->MayEnter(ranks[row])) {
      for (size_t i = both.size(); i < 2 * cells_.size(); ++i)
        both.push_back(rows[i < cells_.size() ? kLeft : kRight].columns[i % cells_.size()]);
      partners_->Offer(ranks[row], both, row);
    }
    if (kept.sample.MayEnter(ranks[row])) kept.sample.Offer(ranks[row], rows[kLeft].columns, row);
    const std::string_view mask = masks.Of(row);
    for (size_t byte = 0; byte < mask.size(); ++byte) {
      for (unsigned bits = static_cast<uint8_t>(mask[byte]); bits != 0; bits &= bits - 1) {
        const size_t pair = 8 * byte + static_cast<size_t>(std::countr_zero(bits));
        if (cells_[pair].MayEnter(ranks[row]))
          cells_[pair].Offer(ranks[row], Both<Column>{rows[kLeft].columns[pair], rows[kRight].columns[pair]}, row);
      }
    }
  }
  changed_rows_ += changed.size();
  if (changed_rows_ <= most_changed_rows_) kept.writers[worker].Append(rows[kLeft].Take(changed));
}

void Evidence::OnUnpaired(size_t worker, Side side, const Batch& rows) {
  Rows& kept = Of(OnlyOn(side));
  kept.sample.OfferAll(RanksOf(rows, pairing_->compared_end), rows);
  kept.writers[worker].Append(rows);
}

void Evidence::End() {
  for (Rows& kept : rows_) {
    for (SpoolWriter& writer : kept.writers) writer.Flush();
    kept.writers.clear();
    kept.spool.Seal();
  }
}

Both<Column> Evidence::SampleCells(size_t pair) const {
  const Batch cells = cells_[pair].Draw().rows;
  return {cells.columns[kLeft], cells.columns[kRight]};
}

Both<Batch> Evidence::SamplePartners() const {
  const Batch both = partners_->Draw().rows;
  const auto middle = both.columns.begin() + std::ssize(cells_);
  return {Batch{both.rows, {both.columns.begin(), middle}}, Batch{both.rows, {middle, both.columns.end()}}};
}

void Evidence::ScanRows(Status status, const std::vector<int>& slots,
                        const std::function<void(size_t, const SourceBatch&)>& visit) const {
  const Spool& spool = Of(status).spool;
  context_->ParallelFor(spool.split_count(), [&](size_t worker, size_t split) {
    visit(worker, *spool.Read({.split = split, .columns = slots})->Next());
  });
}

}  // namespace tieout
