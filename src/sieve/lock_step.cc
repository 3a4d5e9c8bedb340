#include "sieve/lock_step.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "compare/comparison.h"
#include "source/cursor.h"

namespace tieout {
namespace {

/// Lists the splits of both sides that one worker walks through.
struct Stretch {
  SplitLists splits;
  /// Counts the rows of each side that come before it.
  Both<uint64_t> first_row = {};
};

/// Cuts the left side into stretches of about equal rows, and the right side as near to the same rows as it can.
std::vector<Stretch> CutIntoStretches(const TablePair& tables, const SplitLists& splits, size_t wanted) {
  const auto rows_in = [&](Side side, size_t index) -> uint64_t {
    const Source& source = *tables.sources[side];
    const std::optional<uint32_t> rows = source.UnfilteredRowsIn(splits[side][index]);
    return rows ? *rows : source.EstimateRows() / source.split_count() + 1;
  };
  const uint64_t length = tables.EstimateRows() / 2 / wanted + 1;
  std::vector<Stretch> stretches;
  Both<size_t> next = {};
  Both<uint64_t> rows = {};
  const auto has_more = [&](Side side) { return next[side] < splits[side].size(); };
  while (has_more(kLeft) || has_more(kRight)) {
    Stretch& stretch = stretches.emplace_back(Stretch{.splits = {}, .first_row = rows});
    const auto take = [&](Side side) {
      rows[side] += rows_in(side, next[side]);
      stretch.splits[side].push_back(splits[side][next[side]++]);
    };
    const Side leader = has_more(kLeft) ? kLeft : kRight;
    while (has_more(leader) && rows[leader] < stretch.first_row[leader] + length) take(leader);
    while (has_more(kRight) && rows[kRight] + rows_in(kRight, next[kRight]) / 2 < rows[kLeft]) take(kRight);
  }
  return stretches;
}

class Walker {
 public:
  Walker(const TablePair& tables, const Stretch& stretch, const SieveOutput& output, Ledger& ledger, Context& context,
         size_t worker)
      : pairing_(tables.pairing),
        output_(output),
        ledger_(&ledger),
        context_(&context),
        worker_(worker),
        is_multiset_(pairing_->matching == Matching::kMultiset),
        hasher_(*pairing_, context),
        fingerprinter_(tables, FingerprintBasis::AllCells(*pairing_), context),
        cursors_{Open(tables, stretch, kLeft), Open(tables, stretch, kRight)},
        rows_passed_(stretch.first_row) {}

  void Walk() {
    while (true) {
      const Both<bool> has_rows = {Fill(kLeft), Fill(kRight)};
      if (!has_rows[kLeft] && !has_rows[kRight]) return;
      if (!has_rows[kLeft] || !has_rows[kRight]) {
        GiveUpOnRest(has_rows[kLeft] ? kLeft : kRight);
      } else if (!PairRows()) {
        GiveUpOnRest(SideBehind());
      }
    }
  }

 private:
  static Cursor Open(const TablePair& tables, const Stretch& stretch, Side side) {
    std::vector<ReadRequest> requests;
    for (const size_t split : stretch.splits[side])
      requests.push_back({.split = split, .columns = tables.pairing->Fields(side)});
    return {*tables.sources[side], std::move(requests)};
  }

  bool Fill(Side side) {
    Cursor& cursor = cursors_[side];
    if (cursor.rows_left() > 0) return true;
    context_->CheckInterrupt();
    if (!cursor.Fill()) return false;
    const Likeness likeness = is_multiset_ ? Likeness::kIdentical : Likeness::kRelaxed;
    keys_[side] = hasher_.Narrow(hasher_.Sums(likeness, side, cursor.batch(), pairing_->identity_end()));
    context_->progress().AddRows(cursor.rows_left());
    context_->progress().AddSteps(cursor.rows_left());
    return true;
  }

  /// Returns how many rows each side must skip from `at` to come to the same key again.
  std::optional<Both<size_t>> FindSameKey(const Both<size_t>& at) const {
    constexpr size_t kNearby = 12;
    const std::span left = std::span(keys_[kLeft]).subspan(at[kLeft]);
    const std::span right = std::span(keys_[kRight]).subspan(at[kRight]);
    for (size_t skipped = 0; skipped <= kNearby; ++skipped) {
      for (size_t a = 0; a <= skipped && a < left.size(); ++a) {
        if (skipped - a < right.size() && left[a] == right[skipped - a]) return Both<size_t>{a, skipped - a};
      }
    }
    for (size_t a = 0; left.size() <= kNearby && a < left.size(); ++a) {
      const auto found = std::ranges::find(right, left[a]);
      if (found != right.end()) return Both<size_t>{a, static_cast<size_t>(found - right.begin())};
    }
    if (left.size() <= kNearby) return std::nullopt;
    std::unordered_map<uint64_t, size_t> places;
    for (size_t b = right.size(); b-- > 0;) places[right[b]] = b;
    for (size_t a = 0; a < left.size(); ++a) {
      if (const auto found = places.find(left[a]); found != places.end()) return Both<size_t>{a, found->second};
    }
    return std::nullopt;
  }

  /// Pairs rows until one batch ends or no key is shared any more. Returns false if it found no pair.
  bool PairRows() {
    Both<size_t> at = {cursors_[kLeft].row(), cursors_[kRight].row()};
    Both<RowList> paired;
    Both<RowList> skipped;
    while (at[kLeft] < keys_[kLeft].size() && at[kRight] < keys_[kRight].size()) {
      if (keys_[kLeft][at[kLeft]] != keys_[kRight][at[kRight]]) {
        const std::optional<Both<size_t>> gap = FindSameKey(at);
        if (!gap) break;
        for (const Side side : kSides) {
          for (size_t i = 0; i < (*gap)[side]; ++i) skipped[side].push_back(static_cast<uint32_t>(at[side]++));
        }
      }
      for (const Side side : kSides) paired[side].push_back(static_cast<uint32_t>(at[side]++));
    }
    if (paired[kLeft].empty()) return false;
    const RowList unlike = RecordIdenticalPairs(paired);
    for (const Side side : kSides) {
      if (skipped[side].size() >= kManyRows) Fingerprint(side, std::exchange(skipped[side], {}));
      for (const uint32_t pair : unlike) skipped[side].push_back(paired[side][pair]);
      Pass(side, skipped[side]);
      Advance(side, at[side] - cursors_[side].row());
    }
    return true;
  }

  /// Returns the pairs that are not identical.
  RowList RecordIdenticalPairs(const Both<RowList>& paired) {
    const Both<const SourceBatch*> batches = {&cursors_[kLeft].batch(), &cursors_[kRight].batch()};
    Comparison comparison;
    for (size_t i = 0; i < pairing_->compared_end; ++i) {
      pairing_->pairs[i].FindUnlike(batches[kLeft]->columns[i].Take(paired[kLeft]),
                                    batches[kRight]->columns[i].Take(paired[kRight]),
                                    comparison.columns.emplace_back().changed);
    }
    RowList unlike = comparison.RowsChangedBefore(pairing_->compared_end);
    if (is_multiset_) {
      output_.collector->AddIdentical(worker_, paired[kLeft].size() - unlike.size());
      return unlike;
    }
    for (const uint32_t pair : AllRowsBut(unlike, paired[kLeft].size())) {
      ledger_->AddPair(worker_, keys_[kLeft][paired[kLeft][pair]], PlaceOf(kLeft, paired[kLeft][pair]),
                       PlaceOf(kRight, paired[kRight][pair]));
    }
    return unlike;
  }

  /// Guesses which side has fallen behind, when the remaining rows of the two batches share no key.
  Side SideBehind() const {
    const Both<size_t> rests = {cursors_[kLeft].rows_left(), cursors_[kRight].rows_left()};
    if (std::min(rests[kLeft], rests[kRight]) < kManyRows) return rests[kLeft] <= rests[kRight] ? kLeft : kRight;
    // Tables in one order are most often sorted by their key.
    for (const Side side : kSides) {
      if (!pairing_->keyless() &&
          FirstKey(side, keys_[side].size() - 1) < FirstKey(Other(side), cursors_[Other(side)].row()) &&
          FirstKey(side, cursors_[side].row()) <= FirstKey(side, keys_[side].size() - 1)) {
        return side;
      }
    }
    return rows_passed_[kLeft] <= rows_passed_[kRight] ? kLeft : kRight;
  }

  Value FirstKey(Side side, size_t row) const {
    return pairing_->pairs[0].reader(side).Read(cursors_[side].batch().columns[0], row);
  }

  void GiveUpOnRest(Side side) {
    RowList rest(cursors_[side].rows_left());
    std::iota(rest.begin(), rest.end(), static_cast<uint32_t>(cursors_[side].row()));
    rest.size() >= kManyRows ? Fingerprint(side, rest) : Pass(side, rest);
    Advance(side, rest.size());
  }

  void Pass(Side side, const RowList& rows) {
    if (rows.empty()) return;
    output_.store->Add(worker_, side, cursors_[side].batch().Take(rows));
    for (size_t i = 0; !is_multiset_ && i < rows.size(); ++i) ledger_->AddPassed(worker_, keys_[side][rows[i]]);
  }

  void Fingerprint(Side side, const RowList& rows) {
    const Fingerprints prints = fingerprinter_.Of(side, cursors_[side].batch().Take(rows));
    for (size_t i = 0; i < rows.size(); ++i)
      ledger_->AddRow(worker_, prints.keys[i], side, PlaceOf(side, rows[i]), prints.rows[i]);
  }

  RowPlace PlaceOf(Side side, uint32_t row) const {
    return {.split = static_cast<uint32_t>(cursors_[side].split()), .position = cursors_[side].batch().positions[row]};
  }

  void Advance(Side side, size_t rows) {
    cursors_[side].Advance(rows);
    rows_passed_[side] += rows;
  }

  /// A few rows without partners were most likely added or removed. More are most likely out of step.
  static constexpr size_t kManyRows = 256;

  const Pairing* pairing_;
  SieveOutput output_;
  Ledger* ledger_;
  Context* context_;
  size_t worker_;
  bool is_multiset_;
  RowHasher hasher_;
  Fingerprinter fingerprinter_;
  Both<Cursor> cursors_;
  Both<std::vector<uint64_t>> keys_;
  Both<uint64_t> rows_passed_;
};

}  // namespace

bool CanCancelPairsOnSight(const Pairing& pairing) {
  return pairing.matching != Matching::kMultiset ||
         (pairing.rows_stored_alike() && pairing.pairs.size() == pairing.compared_end);
}

void SieveInLockStep(const TablePair& tables, const SplitLists& splits, const SieveOutput& output, Ledger& ledger,
                     Context& context) {
  const std::vector<Stretch> stretches = CutIntoStretches(tables, splits, 8 * context.threads());
  context.progress().Begin("lock step", tables.EstimateRows());
  context.ParallelFor(stretches.size(), [&](size_t worker, size_t index) {
    Walker(tables, stretches[index], output, ledger, context, worker).Walk();
  });
}

}  // namespace tieout
