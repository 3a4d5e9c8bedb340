#include "result/samples.h"

#include <algorithm>

namespace tieout {

NamedValue PrintCell(const Slot& slot, const Column& column, size_t row) {
  const bool is_text = !slot.masked && slot.reader.Read(column, row).kind() == Value::Kind::kText;
  return {.name = slot.name, .text = slot.Print(column, row), .is_text = is_text};
}

PrintedRow PrintRow(const std::vector<Slot>& slots, const Batch& batch, size_t row, size_t begin, size_t end) {
  PrintedRow printed;
  printed.reserve(end - begin);
  for (size_t i = begin; i < end; ++i) {
    if (slots[i].is_shown) printed.push_back(PrintCell(slots[i], batch.columns[i], row));
  }
  return printed;
}

void Transfer(Archive& archive, NamedValue& value) { archive(value.name, value.text, value.is_text); }

RowOrder RowOrder::Of(const std::vector<Slot>& slots, const Batch& batch, size_t row) {
  RowOrder order;
  order.values.reserve(batch.columns.size());
  order.cells.reserve(batch.columns.size());
  for (size_t i = 0; i < batch.columns.size(); ++i) {
    order.values.push_back(slots[i].reader.Read(batch.columns[i], row).Owned());
    order.cells.emplace_back(batch.columns[i].Cell(row));
  }
  return order;
}

RowList SampleKeeper::Shortlist(Side side, const Batch& rows, RowList offered) const {
  constexpr size_t kWorthNarrowing = 16;
  if (kept_.capacity() == 0) return {};
  if (offered.size() < kWorthNarrowing || pairing_->keyless()) return offered;
  const ColumnPair& key = pairing_->pairs[0];
  if (kept_.full() && kept_.last().order.values[0].kind() == Value::Kind::kNumber && key.common().is_numeric()) {
    const std::optional<Int128> last = kept_.last().order.values[0].number().Scaled(key.common().scale);
    WithScaledIntegers(key.common(), [&]<typename Integer>(Integer /*zero*/) {
      const Column keys = key.Conform(side, rows.columns[0]).column;
      if (last)
        std::erase_if(offered,
                      [&](uint32_t row) { return !keys.IsNull(row) && keys.values.as<Integer>()[row] > *last; });
    });
  }
  std::erase_if(offered, [&](uint32_t row) { return !MayEnter(side, rows, row); });
  if (offered.size() <= kept_.capacity()) return offered;
  // In a table that descends, every row comes before those kept so far.
  const auto key_of = [&](uint32_t row) { return key.reader(side).Read(rows.columns[0], row); };
  std::vector<Value> keys(offered.size());
  std::ranges::transform(offered, keys.begin(), key_of);
  const auto last = keys.begin() + static_cast<ptrdiff_t>(kept_.capacity()) - 1;
  std::nth_element(keys.begin(), last, keys.end());
  std::erase_if(offered, [&](uint32_t row) { return key_of(row) > *last; });
  return offered;
}

bool SampleKeeper::MayEnter(Side side, const Batch& rows, size_t row) const {
  if (!kept_.full()) return true;
  if (kept_.empty()) return false;
  const RowOrder& last = kept_.last().order;
  for (size_t i = 0; i < rows.columns.size(); ++i) {
    const std::weak_ordering order = pairing_->slots[side][i].reader.Read(rows.columns[i], row) <=> last.values[i];
    if (order != 0) return order < 0;
  }
  for (size_t i = 0; i < rows.columns.size(); ++i) {
    if (rows.columns[i].Cell(row) != last.cells[i]) return rows.columns[i].Cell(row) < last.cells[i];
  }
  return false;
}

PrintedRow SampleKeeper::PrintSide(Side side, const Batch& rows, size_t row) const {
  return PrintRow(pairing_->slots[side], rows, row, pairing_->keys, rows.columns.size());
}

SampleKeeper::Entry SampleKeeper::Start(Status status, Side side, const Batch& rows, size_t row) const {
  Entry entry{.order = RowOrder::Of(pairing_->slots[side], rows, row), .sample = {}};
  entry.sample.status = status;
  entry.sample.compared = pairing_->compared_end - pairing_->keys;
  if (pairing_->matching == Matching::kByPosition) {
    entry.sample.row = Load<uint64_t>(rows.columns[0].Cell(row).data());
  } else {
    entry.sample.key = PrintRow(pairing_->slots[side], rows, row, 0, pairing_->keys);
  }
  entry.sample.sides[side] = PrintSide(side, rows, row);
  return entry;
}

uint64_t SampleKeeper::Entry::bytes() const {
  constexpr uint64_t kBytesPerCell = 200;
  const uint64_t sides = sample.status == Status::kChanged ? 2 : 1;
  uint64_t bytes = sizeof(Entry);
  for (const std::string& cell : order.cells) bytes += sides * (kBytesPerCell + 2 * cell.size());
  return bytes;
}

void SampleKeeper::Keep(Entry entry) {
  const uint64_t displaced = kept_.full() ? std::min(kept_.last().bytes(), share_.bytes()) : 0;
  share_.Set(share_.bytes() - displaced + entry.bytes());
  kept_.Add(std::move(entry));
}

void SampleKeeper::OfferChanged(const Both<Batch>& rows, const Comparison& comparison, const RowList& changed) {
  for (const uint32_t row : Shortlist(kLeft, rows[kLeft], changed)) {
    if (!MayEnter(kLeft, rows[kLeft], row)) continue;
    Entry entry = Start(Status::kChanged, kLeft, rows[kLeft], row);
    entry.sample.sides[kRight] = PrintSide(kRight, rows[kRight], row);
    for (size_t i = 0; i < comparison.columns.size(); ++i) {
      if (std::ranges::binary_search(comparison.columns[i].changed, row))
        entry.sample.changed.push_back(pairing_->name(i));
    }
    Keep(std::move(entry));
  }
}

void SampleKeeper::OfferUnpaired(Side side, const Batch& rows) { OfferRows(side, rows, AllRowsBut({}, rows.rows)); }

RowList SampleKeeper::OfferRows(Side side, const Batch& rows, const RowList& offered) {
  RowList kept;
  for (const uint32_t row : Shortlist(side, rows, offered)) {
    if (!MayEnter(side, rows, row)) continue;
    Keep(Start(OnlyOn(side), side, rows, row));
    kept.push_back(row);
  }
  return kept;
}

void SampleKeeper::Entry::Transfer(Archive& archive) {
  archive(order, sample.status, sample.key, sample.row, sample.changed, sample.sides, sample.compared);
}

void SampleKeeper::Transfer(Archive& archive) { archive(kept_); }

std::vector<Sample> SampleKeeper::Finish() {
  std::vector<Sample> samples;
  for (Entry& entry : kept_.TakeSorted()) samples.push_back(std::move(entry.sample));
  return samples;
}

}  // namespace tieout
