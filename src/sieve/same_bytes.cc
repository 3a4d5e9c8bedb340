#include "sieve/same_bytes.h"

#include <algorithm>
#include <atomic>

#include "base/error.h"
#include "source/cursor.h"

namespace tieout {
namespace {

/// Split n of one side against split n of the other, row by row.
class TwinSplits {
 public:
  TwinSplits(const TablePair& tables, size_t split, Context& context)
      : tables_(tables), pairing_(tables.pairing), split_(split), context_(&context) {}

  /// Whether the bytes show enough to be the same.
  bool CompareBytes() {
    const std::optional<uint32_t> rows = tables_.sources[kLeft]->RowsIn(split_);
    if (!rows || rows != tables_.sources[kRight]->RowsIn(split_)) return false;
    // Rows are partners if their keys are the same bytes. Without a key, the first column stands in.
    const size_t keys = pairing_->matching == Matching::kMultiset ? 1 : pairing_->identity_end();
    size_t unproven = 0;
    for (size_t pair = 0; pair < pairing_->compared_end; ++pair) {
      std::optional<RowList>& doubtful = doubtful_.emplace_back();
      if (pairing_->pairs[pair].stored_alike()) {
        doubtful = tables_.sources[kLeft]->PositionsStoredUnlike(ColumnOf(kLeft, pair), *tables_.sources[kRight],
                                                                 ColumnOf(kRight, pair));
      }
      unproven += static_cast<size_t>(!doubtful);
      if ((pair < keys && (!doubtful || !doubtful->empty())) || 2 * unproven > pairing_->compared_end) return false;
    }
    is_unlike_.resize(*rows);
    return true;
  }

  void CompareDoubtfulCells() {
    for (size_t pair = 0; pair < pairing_->compared_end; ++pair) {
      const std::optional<RowList>& doubtful = doubtful_[pair];
      if (doubtful && doubtful->empty()) continue;
      const auto open = [&](Side side) {
        ReadRequest request{.split = split_, .columns = {ColumnOf(side, pair).column}};
        if (doubtful) request.positions = *doubtful;
        return Cursor(*tables_.sources[side], {request});
      };
      Both<Cursor> cursors = {open(kLeft), open(kRight)};
      // Both are filled each time, so that both are read to their ends.
      while (static_cast<int>(cursors[kLeft].Fill()) + static_cast<int>(cursors[kRight].Fill()) == 2) {
        context_->CheckInterrupt();
        const size_t rows = std::min(cursors[kLeft].rows_left(), cursors[kRight].rows_left());
        const SourceBatch left = cursors[kLeft].Take(rows);
        RowList unlike;
        pairing_->pairs[pair].FindUnlike(left.columns[0], cursors[kRight].Take(rows).columns[0], unlike);
        for (const uint32_t row : unlike) is_unlike_[left.positions[row]] = 1;
      }
      Ensure(cursors[kLeft].rows_left() + cursors[kRight].rows_left() == 0, "splits of one size end together");
    }
  }

  void Record(const SieveOutput& output, size_t worker) const {
    const auto place_of = [&](uint32_t position) {
      return RowPlace{.split = static_cast<uint32_t>(split_), .position = position};
    };
    uint64_t identical = is_unlike_.size();
    for (uint32_t position = 0; position < is_unlike_.size(); ++position) {
      if (is_unlike_[position] == 0) continue;
      --identical;
      for (const Side side : kSides) output.ledger->AddSuspect(worker, side, place_of(position));
    }
    context_->progress().AddRows(2 * is_unlike_.size());
    if (pairing_->matching == Matching::kMultiset) return output.collector->AddIdentical(worker, identical);

    const RowHasher hasher(*pairing_, *context_);
    const ReadRequest keys{.split = split_, .columns = pairing_->Fields(kLeft, pairing_->identity_end())};
    ForEachBatch(*tables_.sources[kLeft], keys, *context_, [&](const SourceBatch& batch) {
      const std::vector<uint64_t> hashes = hasher.KeyHashes(kLeft, batch);
      for (size_t row = 0; row < batch.rows; ++row) {
        const RowPlace place = place_of(batch.positions[row]);
        is_unlike_[place.position] != 0 ? output.ledger->AddPassed(worker, hashes[row])
                                        : output.ledger->AddPair(worker, hashes[row], place, place);
      }
    });
  }

 private:
  Source::ColumnOfSplit ColumnOf(Side side, size_t pair) const {
    return {.split = split_, .column = pairing_->slots[side][pair].field};
  }

  TablePair tables_;
  const Pairing* pairing_;
  size_t split_;
  Context* context_;
  /// By pair: the positions whose bytes prove nothing, or nothing for all.
  std::vector<std::optional<RowList>> doubtful_;
  std::vector<uint8_t> is_unlike_;
};

}  // namespace

SplitLists SieveSameBytes(const TablePair& tables, const SieveOutput& output, Context& context) {
  const bool applies = context.tuning().same_bytes && CanCancelPairsOnSight(*tables.pairing) &&
                       std::ranges::all_of(tables.sources, &Source::IsColumnar);
  const size_t twins =
      applies ? std::min(tables.sources[kLeft]->split_count(), tables.sources[kRight]->split_count()) : 0;
  std::vector<uint8_t> is_done(twins);
  // Files that were not written alike show it at once. The allowance grows with every success.
  std::atomic<int64_t> failures_left = 8;
  if (twins > 0) {
    context.RunStage("compare bytes", twins, [&](size_t worker, size_t split) {
      TwinSplits pair(tables, split, context);
      if (failures_left <= 0) return;
      if (!pair.CompareBytes()) {
        --failures_left;
        return;
      }
      failures_left += 8;
      pair.CompareDoubtfulCells();
      pair.Record(output, worker);
      is_done[split] = 1;
    });
  }
  SplitLists rest;
  for (const Side side : kSides) {
    for (size_t split = 0; split < tables.sources[side]->split_count(); ++split) {
      if (split >= twins || is_done[split] == 0) rest[side].push_back(split);
    }
  }
  return rest;
}

}  // namespace tieout
