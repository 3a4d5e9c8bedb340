#include "match/duplicate_key_matcher.h"

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "match/row_sorter.h"
#include "match/spilled_cancellation.h"

namespace tieout {
namespace {

// Beside copies of its bytes, a distinct row takes about this much memory while it is cancelled.
constexpr uint64_t kBytesPerRow = 400;
constexpr uint64_t kBytesPerCell = 100;
/// Under forced spilling, only a handful of rows are cancelled in memory.
constexpr uint64_t kForcedSpillBytes = 4000;

}  // namespace

void DuplicateKeyMatcher::ForEachKey(std::span<const RowRecord> rows,
                                     const std::function<void(RowRecord, Key&, const Batch&, size_t)>& visit) {
  std::string value;
  ForEachDecoded(*emitter_, rows, pairing_->keys, [&](size_t index, const Batch& keys, size_t row) {
    value.clear();
    AppendRowLikeness(*pairing_, Likeness::kRelaxed, rows[index].side(), keys, row, pairing_->keys, value);
    visit(rows[index], keys_[value], keys, row);
  });
}

void DuplicateKeyMatcher::CountKeys(std::span<const RowRecord> rows) {
  if (pairing_->keyless()) return;
  std::string spelling;
  ForEachKey(rows, [&](RowRecord record, Key& key, const Batch& keys, size_t row) {
    const Side side = record.side();
    spelling.clear();
    for (const Column& column : keys.columns) (spelling += column.Cell(row)) += '\0';
    if (++key.rows[side] > 1 && spelling >= key.example_spelling[side]) return;
    key.example[side] = Buffer::CopyOf(record.whole());
    key.example_spelling[side] = spelling;
  });
}

void DuplicateKeyMatcher::Add(std::span<const RowRecord> rows) {
  if (pairing_->keyless()) {
    for (const RowRecord row : rows) AddDistinct(row, no_key_);
    return;
  }
  ForEachKey(rows, [&](RowRecord record, Key& key, const Batch& /*keys*/, size_t /*row*/) {
    if (pairing_->duplicates == DuplicatePolicy::kMatch) {
      if (key.repeats()) AddDistinct(record, key);
    } else if (key.rows[record.side()] > 1) {
      emitter_->Ignored(record);
    }
  });
  emitter_->Flush();
}

void DuplicateKeyMatcher::AddDistinct(RowRecord row, Key& key) {
  const Side side = row.side();
  auto& distinct = distinct_[pairing_->rows_stored_alike() ? kLeft : side];
  auto found = distinct.find(row.cells());
  if (found == distinct.end() || found->second.sides[side].count == 0) {
    const RowRecord copy = Copy(row);
    if (found == distinct.end()) found = distinct.emplace(copy.cells(), Distinct{.key = &key, .sides = {}}).first;
    found->second.sides[side].record = copy;
    distinct_bytes_ += 3 * row.size() + kBytesPerRow + kBytesPerCell * pairing_->pairs.size();
  }
  ++found->second.sides[side].count;
  if (distinct_bytes_ > (context_->tuning().spill ? kForcedSpillBytes : 2 * context_->worker_memory())) SpillDistinct();
}

RowRecord DuplicateKeyMatcher::Copy(RowRecord row) {
  constexpr size_t kChunk = 32 << 10;
  if (copy_room_.size() < row.size()) {
    const Buffer& chunk = copies_.emplace_back(std::max(kChunk, row.size()));
    copy_room_ = {chunk.data(), chunk.size()};
  }
  const RowRecord copy(copy_room_.data());
  copy_room_ = copy_room_.subspan(row.whole().copy(copy_room_.data(), row.size()));
  return copy;
}

void DuplicateKeyMatcher::SpillDistinct() {
  if (!spilled_) spilled_.emplace(*context_, kSides.size());
  for (const auto& distinct : distinct_) {
    for (const auto& [cells, entry] : distinct) {
      for (const Side side : kSides) {
        if (entry.sides[side].count > 0) AppendCountedRow(*spilled_, side, entry.sides[side]);
      }
    }
  }
  ClearDistinct();
}

void DuplicateKeyMatcher::ClearDistinct() {
  distinct_ = {};
  copies_.clear();
  copy_room_ = {};
  distinct_bytes_ = 0;
}

void DuplicateKeyMatcher::EndPiece() { spilled_ ? CancelSpilled() : CancelDistinct(); }

void DuplicateKeyMatcher::CancelSpilled() {
  SpillDistinct();
  Both<Bucket> all = {spilled_->Take(kLeft), spilled_->Take(kRight)};
  spilled_.reset();
  for (const Bucket& side : CancelSpilledRows(*pairing_, std::move(all), *emitter_, *context_)) {
    side.ForEachBlock([&](std::string_view block) {
      const std::vector<CountedRow> rows = CountedRowsIn(block);
      std::vector<RowRecord> records(rows.size());
      std::ranges::transform(rows, records.begin(), &CountedRow::record);
      // All records are of one side, so they are visited in order.
      size_t next = 0;
      ForEachKey(records, [&](RowRecord /*record*/, Key& key, const Batch& /*keys*/, size_t /*row*/) {
        AddLeftover(rows[next++], key);
      });
    });
  }
}

void DuplicateKeyMatcher::AddLeftover(const CountedRow& row, Key& key) {
  key.has_leftovers[row.record.side()] = true;
  char* leftover = leftovers_.Append(0, sizeof(Leftover) + row.record.size());
  Store(leftover, Leftover{.key = &key, .count = row.count});
  row.record.whole().copy(leftover + sizeof(Leftover), row.record.size());
}

void DuplicateKeyMatcher::CancelDistinct() {
  std::vector<CountedRow*> remaining;
  std::vector<Key*> their_keys;
  for (auto& distinct : distinct_) {
    for (auto& [cells, entry] : distinct) {
      const uint64_t identical = std::min(entry.sides[kLeft].count, entry.sides[kRight].count);
      const bool cancels_at_once = identical > 0 && pairing_->matching != Matching::kSet;
      if (cancels_at_once) emitter_->Pair(entry.sides[kLeft].record, entry.sides[kRight].record, identical);
      for (CountedRow& row : entry.sides) {
        if (cancels_at_once) row.count -= identical;
        if (row.count == 0) continue;
        remaining.push_back(&row);
        their_keys.push_back(entry.key);
      }
    }
  }
  CancelEqualRows(*pairing_, remaining, *emitter_);
  for (size_t i = 0; i < remaining.size(); ++i) {
    if (remaining[i]->count > 0) AddLeftover(*remaining[i], *their_keys[i]);
  }
  emitter_->Flush();
  ClearDistinct();
}

void DuplicateKeyMatcher::EmitKey(const Key& key) {
  const Both<RowRecord> rows = {RowRecord(key.example[kLeft].data()), RowRecord(key.example[kRight].data())};
  if (key.rows[kLeft] == 1 && key.rows[kRight] == 1) return emitter_->Pair(rows[kLeft], rows[kRight]);
  const bool went_to_cancel = key.repeats() && pairing_->duplicates == DuplicatePolicy::kMatch;
  for (const Side side : kSides) {
    if (key.rows[side] > 1) emitter_->RepeatedKey(rows[side], key.rows[side]);
    if (key.rows[side] == 1 && !went_to_cancel) emitter_->Unpaired(rows[side], KeyCompany::kNone);
  }
}

void DuplicateKeyMatcher::Finish() {
  for (const auto& [value, key] : keys_) EmitKey(key);
  leftovers_.Take(0).ForEachBlock([&](std::string_view block) {
    for (const char* at = block.begin(); at != block.end();) {
      const auto leftover = Load<Leftover>(at);
      const RowRecord row(at + sizeof(Leftover));
      const bool contested = !pairing_->keyless() && leftover.key->has_leftovers[Other(row.side())];
      emitter_->Unpaired(row, contested ? KeyCompany::kContested : KeyCompany::kRepeated, leftover.count);
      at = row.data() + row.size();
    }
    emitter_->Flush();
  });
  emitter_->Flush();
  Ensure(emitter_->collisions().empty(), "rows that were matched by value compare as partners");
}

}  // namespace tieout
