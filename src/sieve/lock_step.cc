#include "sieve/lock_step.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/hash_index.h"
#include "compare/comparison.h"
#include "source/cursor.h"

namespace tieout {
namespace {

/// A stretch is one worker's run of splits. It has about this many if their row counts are unknown, as in CSV. They are
/// all scanned at its start, because the worker with the next stretch cannot begin until they are.
constexpr size_t kSplitsOpenAtOnce = 3;

/// Lists the splits of both sides that one worker walks through.
struct Stretch {
  SplitLists splits;
  /// Counts the rows of each side that come before it.
  Both<uint64_t> first_row = {};
};

bool KnowsRowsPerSplit(const Source* source) {
  return source->split_count() == 0 || source->UnfilteredRowsIn(0).has_value();
}

/// Cuts the left side into stretches of about equal rows, and the right side as near to the same rows as it can.
std::vector<Stretch> CutIntoStretches(const TablePair& tables, const SplitLists& splits, size_t threads) {
  const uint64_t side_rows = tables.EstimateRows() / 2;
  const auto rows_in = [&](Side side, size_t index) -> uint64_t {
    const Source& source = *tables.sources[side];
    if (const std::optional<uint32_t> rows = source.UnfilteredRowsIn(splits[side][index])) return *rows;
    // The estimate is shared, so that the two sides come to their ends together.
    const Source* other = tables.sources[Other(side)];
    const uint64_t rows = KnowsRowsPerSplit(other) ? other->EstimateRows() : side_rows;
    return (index + 1) * rows / source.split_count() - index * rows / source.split_count();
  };
  uint64_t length = side_rows / (8 * threads) + 1;
  for (const Source* source : tables.sources) {
    if (!KnowsRowsPerSplit(source))
      length = std::min(length, kSplitsOpenAtOnce * side_rows / source->split_count() + 1);
  }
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
  Walker(const TablePair& tables, const Stretch& stretch, const FingerprintBasis& basis, const SieveOutput& output,
         Ledger& ledger, Context& context, size_t worker)
      : pairing_(tables.pairing),
        output_(output),
        ledger_(&ledger),
        context_(&context),
        worker_(worker),
        is_multiset_(pairing_->matching == Matching::kMultiset),
        is_raw_(basis.is_raw),
        hasher_(*pairing_, context),
        fingerprinter_(tables, basis, context),
        cursors_{Open(tables, stretch, kLeft), Open(tables, stretch, kRight)},
        rows_walked_(stretch.first_row) {}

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
  Cursor Open(const TablePair& tables, const Stretch& stretch, Side side) const {
    std::vector<int> columns =
        pairing_->Fields(side, is_raw_ ? (is_multiset_ ? 0 : pairing_->identity_end()) : SIZE_MAX);
    if (is_raw_) columns.push_back(kRawRecord);
    std::vector<ReadRequest> requests;
    for (const size_t split : stretch.splits[side]) requests.push_back({.split = split, .columns = columns});
    Cursor cursor(*tables.sources[side], std::move(requests));
    if (!KnowsRowsPerSplit(tables.sources[side])) cursor.OpenAhead(2 * kSplitsOpenAtOnce);
    return cursor;
  }

  bool Fill(Side side) {
    Cursor& cursor = cursors_[side];
    if (cursor.rows_left() > 0) return true;
    context_->CheckInterrupt();
    if (!cursor.Fill()) return false;
    keys_[side] = is_multiset_ ? fingerprinter_.Of(side, cursor.batch()).keys : hasher_.KeyHashes(side, cursor.batch());
    context_->progress().AddRows(cursor.rows_left());
    context_->progress().AddSteps(cursor.rows_left());
    return true;
  }

  /// Returns how many rows each side must skip from `at` to come to the same key again.
  std::optional<Both<size_t>> FindSameKey(const Both<size_t>& at) const {
    constexpr size_t kNearby = 12;
    const std::span left = std::span(keys_[kLeft]).subspan(at[kLeft]);
    const std::span right = std::span(keys_[kRight]).subspan(at[kRight]);
    // Most gaps are a row or two, so those are tried first.
    for (size_t skipped = 0; skipped <= kNearby; ++skipped) {
      for (size_t a = 0; a <= skipped && a < left.size(); ++a) {
        if (skipped - a < right.size() && left[a] == right[skipped - a]) return Both<size_t>{a, skipped - a};
      }
    }
    // A few left rows are searched for one by one, and more through an index of the right rows.
    for (size_t a = 0; left.size() <= kNearby && a < left.size(); ++a) {
      const auto found = std::ranges::find(right, left[a]);
      if (found != right.end()) return Both<size_t>{a, static_cast<size_t>(found - right.begin())};
    }
    if (left.size() <= kNearby) return std::nullopt;
    HashIndex places(right.size());
    const auto has_key = [&](uint64_t key) {
      return [right, key](uint64_t number) { return right[number - 1] == key; };
    };
    for (size_t b = 0; b < right.size(); ++b) places.Insert(right[b], b + 1, has_key(right[b]));
    for (size_t a = 0; a < left.size(); ++a) {
      if (const uint64_t number = places.Find(left[a], has_key(left[a]))) return Both<size_t>{a, number - 1};
    }
    return std::nullopt;
  }

  /// Pairs rows until one batch ends or no key is shared any more. Returns false if it found no pair.
  bool PairRows() {
    Both<size_t> at = {cursors_[kLeft].row(), cursors_[kRight].row()};
    Both<RowList> paired;
    Both<RowList> skipped;
    for (const Side side : kSides) paired[side].reserve(cursors_[side].rows_left());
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
      if (skipped[side].size() >= (is_raw_ ? kFewRows : kManyRows)) Fingerprint(side, std::exchange(skipped[side], {}));
      for (const uint32_t pair : unlike) skipped[side].push_back(paired[side][pair]);
      SendToMatcher(side, skipped[side]);
      Advance(side, at[side] - cursors_[side].row());
    }
    return true;
  }

  RowList FindUnlikePairs(const Both<RowList>& paired) const {
    const Both<const SourceBatch*> batches = {&cursors_[kLeft].batch(), &cursors_[kRight].batch()};
    if (is_raw_) {
      const std::string_view* const left = batches[kLeft]->columns.back().views();
      const std::string_view* const right = batches[kRight]->columns.back().views();
      RowList unlike;
      for (uint32_t pair = 0; pair < paired[kLeft].size(); ++pair) {
        if (left[paired[kLeft][pair]] != right[paired[kRight][pair]]) unlike.push_back(pair);
      }
      return unlike;
    }
    Comparison comparison;
    for (size_t i = 0; i < pairing_->compared_end; ++i) {
      pairing_->pairs[i].FindUnlike(batches[kLeft]->columns[i].Take(paired[kLeft]),
                                    batches[kRight]->columns[i].Take(paired[kRight]),
                                    comparison.columns.emplace_back().changed);
    }
    return comparison.RowsChangedBefore(pairing_->compared_end);
  }

  /// Returns the pairs that are not identical.
  RowList RecordIdenticalPairs(const Both<RowList>& paired) {
    RowList unlike = FindUnlikePairs(paired);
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
          LeadingKeyValue(side, keys_[side].size() - 1) < LeadingKeyValue(Other(side), cursors_[Other(side)].row()) &&
          LeadingKeyValue(side, cursors_[side].row()) <= LeadingKeyValue(side, keys_[side].size() - 1)) {
        return side;
      }
    }
    return rows_walked_[kLeft] <= rows_walked_[kRight] ? kLeft : kRight;
  }

  Value LeadingKeyValue(Side side, size_t row) const {
    return pairing_->pairs[0].reader(side).Read(cursors_[side].batch().columns[0], row);
  }

  void GiveUpOnRest(Side side) {
    RowList rest(cursors_[side].rows_left());
    std::iota(rest.begin(), rest.end(), static_cast<uint32_t>(cursors_[side].row()));
    rest.size() >= kManyRows || is_raw_ ? Fingerprint(side, rest) : SendToMatcher(side, rest);
    Advance(side, rest.size());
  }

  void SendToMatcher(Side side, const RowList& rows) {
    if (rows.empty()) return;
    if (is_raw_) {
      // The records were not cut into fields, and a few of them are cheap to read again.
      for (const uint32_t row : rows) output_.suspects->Add(worker_, side, PlaceOf(side, row));
    } else {
      output_.store->Add(worker_, side, cursors_[side].batch().Take(rows));
    }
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
    rows_walked_[side] += rows;
  }

  /// A few rows without partners were most likely added or removed. More are most likely out of step.
  static constexpr size_t kManyRows = 256;
  /// Raw records that go to the matcher are read again, so fewer of them are worth a fingerprint.
  static constexpr size_t kFewRows = 8;

  const Pairing* pairing_;
  SieveOutput output_;
  Ledger* ledger_;
  Context* context_;
  size_t worker_;
  bool is_multiset_;
  bool is_raw_;
  RowHasher hasher_;
  Fingerprinter fingerprinter_;
  Both<Cursor> cursors_;
  Both<std::vector<uint64_t>> keys_;
  Both<uint64_t> rows_walked_;
};

}  // namespace

bool CanCancelPairsOnSight(const Pairing& pairing) {
  return pairing.matching != Matching::kMultiset ||
         (pairing.rows_stored_alike() && pairing.pairs.size() == pairing.compared_end);
}

void SieveInLockStep(const TablePair& tables, const SplitLists& splits, const FingerprintBasis& basis,
                     const SieveOutput& output, Ledger& ledger, Context& context) {
  const std::vector<Stretch> stretches = CutIntoStretches(tables, splits, context.threads());
  context.progress().Begin("lock step", tables.EstimateRows());
  context.ParallelFor(stretches.size(), [&](size_t worker, size_t index) {
    Walker(tables, stretches[index], basis, output, ledger, context, worker).Walk();
  });
}

}  // namespace tieout
