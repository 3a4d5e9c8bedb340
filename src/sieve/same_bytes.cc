#include "sieve/same_bytes.h"

#include <algorithm>
#include <atomic>

#include "base/error.h"
#include "compare/comparison.h"
#include "sieve/twin_splits.h"
#include "source/cursor.h"
#include "source/read_ahead.h"

namespace tieout {
namespace {

/// Compares a split of one side with a split of the other, row by row.
class TwinSplits {
 public:
  TwinSplits(const TablePair& tables, Both<size_t> splits, Context& context)
      : tables_(tables), pairing_(tables.pairing), splits_(splits), context_(&context) {}

  /// Returns whether enough of the stored bytes are the same to go on.
  bool CompareBytes() {
    const std::optional<uint32_t> rows = tables_.sources[kLeft]->UnfilteredRowsIn(splits_[kLeft]);
    if (!rows || rows != tables_.sources[kRight]->UnfilteredRowsIn(splits_[kRight])) return false;
    // Rows are partners if their keys are the same bytes. Without a key, the first column stands in.
    const size_t keys = pairing_->matching == Matching::kMultiset ? 1 : pairing_->identity_end();
    // The columns that are not proven are read one by one.
    const size_t affordable =
        std::ranges::all_of(tables_.sources, &Source::IsColumnar) ? pairing_->compared_end / 2 : 0;
    size_t unproven = 0;
    for (size_t pair = 0; pair < pairing_->compared_end; ++pair) {
      std::optional<RowList>& doubtful = doubtful_.emplace_back();
      if (pairing_->pairs[pair].stored_alike()) {
        doubtful = tables_.sources[kLeft]->PositionsStoredUnlike(ColumnOf(kLeft, pair), *tables_.sources[kRight],
                                                                 ColumnOf(kRight, pair));
      }
      unproven += static_cast<size_t>(!doubtful);
      if ((pair < keys && (!doubtful || !doubtful->empty())) || unproven > affordable) return false;
    }
    states_.resize(*rows, kOnBothSides);
    return true;
  }

  /// Finds out which rows each side's filters keep.
  void ApplyFilters() {
    for (const Side side : kSides) {
      if (tables_.sources[side]->RowsIn(splits_[side])) continue;
      is_filtered_ = true;
      const auto bit = static_cast<uint8_t>(1 << side);
      for (uint8_t& state : states_) state ^= bit;
      ForEachBatch(*tables_.sources[side], {.split = splits_[side], .columns = {}}, *context_,
                   [&](const SourceBatch& batch) {
                     for (const uint32_t position : batch.positions) states_[position] |= bit;
                   });
    }
  }

  /// Compares the cells that the bytes did not prove equal. Returns false if too many differ for the proof to pay.
  bool CompareDoubtfulCells() {
    for (size_t pair = 0; pair < pairing_->compared_end; ++pair) {
      std::optional<RowList>& doubtful = doubtful_[pair];
      if (is_filtered_) {
        if (!doubtful) doubtful = AllRowsBut({}, states_.size());
        std::erase_if(*doubtful, [&](uint32_t position) { return states_[position] != kOnBothSides; });
      }
      if (doubtful && doubtful->empty()) continue;
      const auto open = [&](Side side) {
        ReadRequest request{.split = splits_[side], .columns = {ColumnOf(side, pair).column}};
        if (doubtful) request.positions = *doubtful;
        return Cursor(*tables_.sources[side], {request});
      };
      Both<Cursor> cursors = {open(kLeft), open(kRight)};
      // Both cursors are filled each time, so that both are read to their ends.
      while (static_cast<int>(cursors[kLeft].Fill()) + static_cast<int>(cursors[kRight].Fill()) == 2) {
        context_->CheckInterrupt();
        const size_t rows = std::min(cursors[kLeft].rows_left(), cursors[kRight].rows_left());
        const SourceBatch left = cursors[kLeft].Take(rows);
        RowList unlike;
        pairing_->pairs[pair].FindUnlike(left.columns[0], cursors[kRight].Take(rows).columns[0], unlike);
        for (const uint32_t row : unlike) states_[left.positions[row]] |= kUnlike;
      }
      Ensure(cursors[kLeft].rows_left() + cursors[kRight].rows_left() == 0, "splits of one size end together");
    }
    constexpr ptrdiff_t kFewRows = 32;
    const ptrdiff_t unlike = std::ranges::count(states_, kOnBothSides | kUnlike);
    return unlike <= kFewRows || 3 * unlike <= std::ssize(states_);
  }

  void Record(const SieveOutput& output, Ledger& ledger, size_t worker) const {
    const auto place_of = [&](Side side, uint32_t position) {
      return RowPlace{.split = static_cast<uint32_t>(splits_[side]), .position = position};
    };
    uint64_t identical = states_.size();
    RowList kept;
    for (uint32_t position = 0; position < states_.size(); ++position) {
      if (is_filtered_ && states_[position] != 0) kept.push_back(position);
      if (states_[position] == kOnBothSides) continue;
      --identical;
      for (const Side side : kSides) {
        if ((states_[position] >> side & 1) != 0) output.suspects->Add(worker, side, place_of(side, position));
      }
    }
    context_->progress().AddRows(2 * states_.size());
    if (pairing_->matching == Matching::kMultiset) return output.collector->AddIdentical(worker, identical);

    // The keys are the same bytes on both sides, so the left's also stand for rows that only the right's filters keep.
    const RowHasher hasher(*pairing_, *context_);
    ReadRequest keys{.split = splits_[kLeft], .columns = pairing_->Fields(kLeft, pairing_->identity_end())};
    if (is_filtered_) keys.positions = kept;
    ForEachBatch(*tables_.sources[kLeft], keys, *context_, [&](const SourceBatch& batch) {
      const std::vector<uint64_t> hashes = hasher.KeyHashes(kLeft, batch);
      for (size_t row = 0; row < batch.rows; ++row) {
        const uint32_t position = batch.positions[row];
        states_[position] == kOnBothSides
            ? ledger.AddPair(worker, hashes[row], place_of(kLeft, position), place_of(kRight, position))
            : ledger.AddPassed(worker, hashes[row]);
      }
    });
  }

 private:
  /// A row's state has a bit for each side whose filters keep it, and one that says that a cell differs.
  static constexpr uint8_t kOnBothSides = 1 << kLeft | 1 << kRight;
  static constexpr uint8_t kUnlike = 4;

  Source::ColumnOfSplit ColumnOf(Side side, size_t pair) const {
    return {.split = splits_[side], .column = pairing_->slots[side][pair].field};
  }

  TablePair tables_;
  const Pairing* pairing_;
  Both<size_t> splits_;
  Context* context_;
  /// Lists, for each column pair, the positions whose bytes prove nothing. `nullopt` means every position.
  std::vector<std::optional<RowList>> doubtful_;
  std::vector<uint8_t> states_;
  bool is_filtered_ = false;
};

/// Announces the bytes of the pair of splits at `index`, and of some after it.
void AnnounceTwins(const TablePair& tables, const std::vector<Both<size_t>>& twins, size_t index,
                   ReadAhead& read_ahead) {
  std::vector<size_t> coming = read_ahead.After({.split = index, .columns = {}}, twins.size());
  coming.insert(coming.begin(), index);
  for (const size_t pair : coming) {
    const auto labels_of = [&](Side side) { return tables.sources[side]->LabelsOf(twins[pair][side]); };
    // Of a file that both tables hold, only the keys are read.
    if (const std::vector<std::string> labels = labels_of(kLeft); labels.size() > 1 && labels == labels_of(kRight))
      continue;
    for (const Side side : kSides) {
      tables.sources[side]->Prefetch(
          {.split = twins[pair][side], .columns = tables.pairing->Fields(side, tables.pairing->compared_end)});
    }
  }
}

}  // namespace

SplitLists SieveSameBytes(const TablePair& tables, const SieveOutput& output, Ledger& ledger, Context& context) {
  const auto may_be_alike = [](const Source* source) {
    return source->IsColumnar() || (source->split_count() > 0 && !source->LabelsOf(0).empty());
  };
  const bool applies = context.tuning().same_bytes && CanCancelPairsOnSight(*tables.pairing) &&
                       std::ranges::all_of(tables.sources, may_be_alike);
  const std::vector<Both<size_t>> twins = applies ? PairSplits(tables) : std::vector<Both<size_t>>();
  Both<std::vector<uint8_t>> is_done;
  for (const Side side : kSides) is_done[side].resize(tables.sources[side]->split_count());
  // Files that were not written alike show it at once. The allowance grows with every success.
  std::atomic<int64_t> failures_left = 8;
  const bool is_remote = std::ranges::any_of(tables.sources, &Source::WaitsForNetwork);
  ReadAhead read_ahead;
  if (!twins.empty()) {
    context.RunStage("compare bytes", twins.size(), [&](size_t worker, size_t index) {
      TwinSplits pair(tables, twins[index], context);
      if (failures_left <= 0) return;
      if (is_remote) AnnounceTwins(tables, twins, index, read_ahead);
      const bool is_alike = pair.CompareBytes();
      if (is_alike) pair.ApplyFilters();
      if (!is_alike || !pair.CompareDoubtfulCells()) {
        --failures_left;
        return;
      }
      failures_left += 8;
      pair.Record(output, ledger, worker);
      for (const Side side : kSides) is_done[side][twins[index][side]] = 1;
    });
  }
  SplitLists rest;
  for (const Side side : kSides) {
    for (size_t split = 0; split < tables.sources[side]->split_count(); ++split) {
      if (is_done[side][split] == 0) rest[side].push_back(split);
    }
  }
  return rest;
}

}  // namespace tieout
