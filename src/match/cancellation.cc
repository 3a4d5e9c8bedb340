#include "match/cancellation.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "base/spilling_counter.h"
#include "result/samples.h"

namespace tieout {
namespace {

/// Holds each side's rows of one class, whose members are all equal under the relaxations.
using EqualRows = Both<std::vector<CountedRow*>>;

/// Cancels rows within a class that has several distinct rows, where it matters which of them are paired.
class ClassCanceller {
 public:
  ClassCanceller(const Pairing& pairing, const EqualRows& rows, RowEmitter& emitter)
      : pairing_(&pairing), emitter_(&emitter) {
    for (const Side side : kSides) {
      std::vector<RowRecord> records(rows[side].size());
      std::ranges::transform(rows[side], records.begin(), &CountedRow::record);
      batches_[side] = emitter.codec(side).Decode(records);
      for (size_t i = 0; i < records.size(); ++i) {
        members_[side].push_back(
            {.row = rows[side][i], .index = i, .order = RowOrder::Of(pairing.slots[side], batches_[side], i)});
      }
      std::ranges::sort(members_[side], [](const Member& a, const Member& b) { return a.order < b.order; });
    }
  }

  /// Returns how many pairs it made.
  uint64_t Cancel(uint64_t most) {
    uint64_t made = 0;
    for (const auto& [likeness, end] : CancellingSteps(*pairing_)) {
      std::map<std::string, EqualRows> alike;
      for (const Side side : kSides) {
        for (const Member& member : members_[side]) {
          if (member.row->count == 0) continue;
          std::string key;
          AppendRowLikeness(*pairing_, likeness, side, batches_[side], member.index, end, key);
          alike[key][side].push_back(member.row);
        }
      }
      for (const auto& [key, rows] : alike) made += PairInOrder(rows, most - made, *emitter_);
    }
    return made;
  }

  CountedRow* Least(Side side) const { return members_[side].front().row; }

  static uint64_t PairInOrder(const EqualRows& rows, uint64_t most, RowEmitter& emitter) {
    uint64_t made = 0;
    for (size_t left = 0, right = 0; left < rows[kLeft].size() && right < rows[kRight].size() && made < most;) {
      CountedRow& a = *rows[kLeft][left];
      CountedRow& b = *rows[kRight][right];
      const uint64_t times = std::min({a.count, b.count, most - made});
      emitter.Pair(a.record, b.record, times);
      a.count -= times;
      b.count -= times;
      made += times;
      left += static_cast<size_t>(a.count == 0);
      right += static_cast<size_t>(b.count == 0);
    }
    return made;
  }

 private:
  struct Member {
    CountedRow* row;
    /// The place of the row in the batch of its side.
    size_t index;
    RowOrder order;
  };

  const Pairing* pairing_;
  RowEmitter* emitter_;
  Both<Batch> batches_;
  Both<std::vector<Member>> members_;
};

void CancelClass(const Pairing& pairing, const EqualRows& rows, RowEmitter& emitter) {
  const bool as_sets = pairing.matching == Matching::kSet;
  const bool one_sided = rows[kLeft].empty() || rows[kRight].empty();
  const bool has_choice = rows[kLeft].size() > 1 || rows[kRight].size() > 1;
  const uint64_t most = as_sets ? 1 : UINT64_MAX;
  if (has_choice && !one_sided) {
    ClassCanceller(pairing, rows, emitter).Cancel(most);
  } else {
    ClassCanceller::PairInOrder(rows, most, emitter);
  }
  if (!as_sets) return;
  for (const Side side : kSides) {
    if (rows[side].empty()) continue;
    const CountedRow* kept = nullptr;
    if (one_sided) kept = has_choice ? ClassCanceller(pairing, rows, emitter).Least(side) : rows[side][0];
    for (CountedRow* row : rows[side]) {
      const uint64_t remaining = one_sided && row == kept ? 1 : 0;
      emitter.Ignored(row->record, std::exchange(row->count, remaining) - remaining);
    }
  }
}

}  // namespace

std::array<CancellingStep, 4> CancellingSteps(const Pairing& pairing) {
  // The rows that the sieve removes beforehand either lie within the classes of the first step or are whole classes of
  // the second. So the same rows remain with and without the sieve.
  return {{{Likeness::kIdentical, pairing.pairs.size()},
           {Likeness::kIdentical, pairing.compared_end},
           {Likeness::kEqual, pairing.compared_end},
           {Likeness::kRelaxed, pairing.compared_end}}};
}

void AppendRowLikeness(const Pairing& pairing, Likeness likeness, Side side, const Batch& batch, size_t row, size_t end,
                       std::string& to) {
  for (size_t i = 0; i < end; ++i) pairing.pairs[i].AppendLikeness(likeness, side, batch.columns[i], row, to);
}

void ForEachDecoded(const RowEmitter& emitter, std::span<const RowRecord> records, size_t end,
                    const std::function<void(size_t, const Batch&, size_t)>& visit) {
  constexpr size_t kChunk = 512;
  for (size_t first = 0; first < records.size(); first += kChunk) {
    for (const Side side : kSides) {
      std::vector<size_t> indices;
      std::vector<RowRecord> own;
      for (size_t i = first; i < std::min(first + kChunk, records.size()); ++i) {
        if (records[i].side() != side) continue;
        indices.push_back(i);
        own.push_back(records[i]);
      }
      const Batch batch = emitter.codec(side).Decode(own, end);
      for (size_t row = 0; row < own.size(); ++row) visit(indices[row], batch, row);
    }
  }
}

void CancelEqualRows(const Pairing& pairing, std::span<CountedRow* const> rows, RowEmitter& emitter) {
  std::vector<RowRecord> records(rows.size());
  std::ranges::transform(rows, records.begin(), &CountedRow::record);
  TextMap<EqualRows> classes;
  std::string key;
  ForEachDecoded(emitter, records, pairing.compared_end, [&](size_t index, const Batch& batch, size_t row) {
    const Side side = records[index].side();
    key.clear();
    AppendRowLikeness(pairing, Likeness::kRelaxed, side, batch, row, pairing.compared_end, key);
    classes[key][side].push_back(rows[index]);
  });
  for (const auto& [relaxed, members] : classes) CancelClass(pairing, members, emitter);
}

}  // namespace tieout
