#include "sieve/sieve.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "sieve/lock_step.h"
#include "sieve/same_bytes.h"
#include "sieve/streaming_join.h"

namespace tieout {
namespace {

/// Chooses among the proofs, and runs them.
class Siever {
 public:
  Siever(const TablePair& tables, const SieveOutput& output, Context& context)
      : tables_(tables), output_(output), context_(&context), ledger_(tables, *output.suspects, context) {}

  void RunCheapestPath() {
    const SplitLists rest = SieveSameBytes(tables_, output_, ledger_, *context_);
    const size_t same_splits = tables_.sources[kLeft]->split_count() - rest[kLeft].size();
    if (same_splits > 0) Remark(fmt::format("{} compared as stored bytes", Counted(same_splits, "split")));
    const bool has_rest = !rest[kLeft].empty() || !rest[kRight].empty();
    const bool needs_ledger = !has_rest || ProveSplits(rest, /*covers_whole_tables=*/same_splits == 0);
    if (needs_ledger) ledger_.JoinEntries(*output_.collector);
  }

  void ReadEveryCell() {
    if (JoinByStreaming(tables_, {}, kLeft, output_, *context_)) return;
    for (const Side side : kSides) {
      ScanTable("read " + std::string(NameOf(side)), *tables_.sources[side], tables_.pairing->Fields(side), *context_,
                [&](size_t worker, const Batch& rows) { output_.store->Add(worker, side, rows); });
    }
  }

 private:
  void Remark(std::string remark) const { context_->progress().Remark(std::move(remark)); }

  /// Returns whether it used the ledger. It must if other splits have, so that keys are seen to repeat across them.
  bool ProveSplits(const SplitLists& splits, bool covers_whole_tables) {
    const Tuning& tuning = context_->tuning();
    const Probe probe = Probe::Run(tables_, splits, *context_);
    // A suspect is read twice, so a proof pays while about two pairs in three pass it.
    const auto pays = [&](size_t passed) {
      return tuning.fingerprints.value_or(!probe.is_telling() || 3 * passed >= 2 * probe.pairs);
    };
    const bool has_unruly = probe.steady.size() < tables_.pairing->compared_end;
    // Records can differ where no compared cell does: in their quotes, or in a column that is left out.
    const bool is_raw =
        FingerprintBasis::CanBeRaw(tables_) &&
        tuning.raw_records.value_or(10 * probe.raw_identical >= 9 * probe.identical && pays(probe.raw_identical));
    const FingerprintBasis basis =
        is_raw ? FingerprintBasis{.pairs = {}, .is_raw = true} : FingerprintBasis::AllCells(*tables_.pairing);
    const bool may_stream = covers_whole_tables && tuning.lock_step != true;
    const auto stream = [&](const std::vector<size_t>& steady) {
      return may_stream && JoinByStreaming(tables_, steady, probe.costlier, output_, *context_);
    };

    if (has_unruly && pays(probe.steady_identical) && stream(probe.steady)) return false;
    const bool steps = CanCancelPairsOnSight(*tables_.pairing) && tuning.lock_step.value_or(probe.in_step);
    // Streaming saves the second read of one side. That is worth its random access only for pages, which have to be
    // decompressed whole, and only if all columns can be open at once.
    const bool saves_a_read =
        tables_.sources[probe.costlier]->IsColumnar() && tables_.pairing->compared_end <= Fingerprinter::kWideColumns;
    if (!steps && tuning.streaming_join.value_or(saves_a_read) && pays(probe.identical) &&
        stream(SlotsBefore(tables_.pairing->compared_end)))
      return false;
    if (steps) {
      Remark(is_raw ? "lock step over raw records, since both sides come in one order"
                    : "lock step, since both sides come in one order");
      SieveInLockStep(tables_, splits, basis, output_, ledger_, *context_);
    } else if (pays(probe.identical) || !covers_whole_tables) {
      Remark(is_raw ? "fingerprints of raw records" : "fingerprints of cells");
      EnterFingerprints(splits, Fingerprinter(tables_, basis, *context_));
    } else {
      Remark("the sieve stepped aside, since many rows differ");
      ReadEveryCell();
      return false;
    }
    return true;
  }

  void EnterFingerprints(const SplitLists& splits, const Fingerprinter& fingerprinter) {
    context_->RunStage("fingerprint", splits[kLeft].size() + splits[kRight].size(), [&](size_t worker, size_t index) {
      const Side side = index < splits[kLeft].size() ? kLeft : kRight;
      const auto split = static_cast<uint32_t>(splits[side][side == kLeft ? index : index - splits[kLeft].size()]);
      fingerprinter.Scan(side, split, {}, [&](const SourceBatch& batch, const Fingerprints& prints) {
        for (size_t row = 0; row < batch.rows; ++row) {
          ledger_.AddRow(worker, prints.keys[row], side, {.split = split, .position = batch.positions[row]},
                         prints.rows[row]);
        }
        context_->progress().AddRows(batch.rows);
      });
    });
  }

  TablePair tables_;
  SieveOutput output_;
  Context* context_;
  Ledger ledger_;
};

}  // namespace

void Sieve(const TablePair& tables, bool reads_every_cell, RowStore& store, Collector& collector, Context& context) {
  Suspects suspects(tables, context);
  Siever siever(tables, {.collector = &collector, .store = &store, .suspects = &suspects}, context);
  if (reads_every_cell) {
    context.progress().Remark("no sieve: every cell was read and compared");
    return siever.ReadEveryCell();
  }
  siever.RunCheapestPath();
  suspects.Fetch(store);
}

}  // namespace tieout
