#include "sieve/sieve.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/file.h"
#include "base/text.h"
#include "sieve/same_bytes.h"

namespace tieout {
namespace {

using Basis = Fingerprinter::Basis;

enum class Path : uint8_t { kStepAside, kLockStep, kRawRecords, kCells };

/// A suspect is read twice, so the sieve pays while about two rows in three are identical.
bool Pays(const Probe& probe) {
  constexpr size_t kEnoughToTell = 32;
  return probe.shared < kEnoughToTell || 3 * probe.identical >= 2 * probe.shared;
}

bool KnowsItsRows(const Source* source) { return source->split_count() == 0 || source->RowsIn(0).has_value(); }

Path ChoosePath(const TablePair& tables, const SplitLists& splits, Context& context) {
  const Tuning& tuning = context.tuning();
  const bool can_step = CanCancelPairsOnSight(*tables.pairing) && std::ranges::all_of(tables.sources, KnowsItsRows);
  if (can_step && tuning.lock_step == true) return Path::kLockStep;
  const bool can_use_raw = Fingerprinter::CanUseRawRecords(tables);
  if (can_use_raw && tuning.raw_records == true) return Path::kRawRecords;

  std::optional<Probe> raw;
  if (can_use_raw && tuning.raw_records != false) {
    raw = Probe::Run(tables, splits, Fingerprinter(tables, Basis::kRawRecords, context), context);
    // Without a key, only identical rows meet, so their share says nothing.
    const bool is_telling = tables.pairing->matching != Matching::kMultiset && raw->shared > 0;
    if (is_telling && 10 * raw->identical >= 9 * raw->shared && tuning.fingerprints != false) return Path::kRawRecords;
  }
  const Probe cells = Probe::Run(tables, splits, Fingerprinter(tables, Basis::kCells, context), context);
  if (can_step && cells.in_step && tuning.lock_step != false) return Path::kLockStep;
  if (!tuning.fingerprints.value_or(Pays(cells))) return Path::kStepAside;
  // Records can differ where no compared cell does: in their quotes, or in a column that is left out.
  return raw && 10 * raw->identical >= 9 * cells.identical ? Path::kRawRecords : Path::kCells;
}

void FingerprintSplits(const TablePair& tables, const SplitLists& splits, Basis basis, Ledger& ledger,
                       Context& context) {
  const Fingerprinter fingerprinter(tables, basis, context);
  context.RunStage("fingerprint", splits[kLeft].size() + splits[kRight].size(), [&](size_t worker, size_t index) {
    const Side side = index < splits[kLeft].size() ? kLeft : kRight;
    const auto split = static_cast<uint32_t>(splits[side][side == kLeft ? index : index - splits[kLeft].size()]);
    fingerprinter.Scan(side, split, SIZE_MAX, [&](const Fingerprints& prints) {
      for (size_t row = 0; row < prints.keys.size(); ++row) {
        ledger.AddRow(worker, prints.keys[row], side, {.split = split, .position = prints.positions[row]},
                      prints.rows[row]);
      }
      context.progress().AddRows(prints.keys.size());
    });
  });
}

}  // namespace

bool Sieve(const TablePair& tables, RowStore& store, Collector& collector, Context& context) {
  Progress& progress = context.progress();
  Ledger ledger(tables, context);
  const SieveOutput output{.ledger = &ledger, .store = &store, .collector = &collector};
  const SplitLists rest = SieveSameBytes(tables, output, context);
  const size_t same_splits = tables.sources[kLeft]->split_count() - rest[kLeft].size();
  if (same_splits > 0) progress.Remark(fmt::format("{} compared as stored bytes", Counted(same_splits, "split")));

  if (!rest[kLeft].empty() || !rest[kRight].empty()) {
    const Path path = ChoosePath(tables, rest, context);
    if (path == Path::kStepAside && same_splits == 0) {
      progress.Remark("the sieve stepped aside, since many rows differ");
      return false;
    }
    if (path == Path::kLockStep) {
      progress.Remark("lock step, since both sides come in one order");
      SieveInLockStep(tables, rest, output, context);
    } else {
      progress.Remark(path == Path::kRawRecords ? "fingerprints of raw records" : "fingerprints of cells");
      FingerprintSplits(tables, rest, path == Path::kRawRecords ? Basis::kRawRecords : Basis::kCells, ledger, context);
    }
  }

  ledger.JoinEntries(collector);
  ledger.ForEachSuspectSplit([&](size_t worker, Side side, size_t split, std::span<const uint32_t> positions) {
    const ReadRequest request{.split = split, .columns = tables.pairing->Fields(side), .positions = positions};
    size_t fetched = 0;
    ForEachBatch(*tables.sources[side], request, context, [&](const Batch& rows) {
      store.Add(worker, side, rows);
      fetched += rows.rows;
    });
    if (fetched != positions.size()) FailChanged(tables.sources[side]->name());
    progress.AddRows(positions.size());
  });
  return true;
}

}  // namespace tieout
