#include "engine/diff.h"

#include "base/error.h"
#include "engine/diff_run.h"
#include "match/matcher.h"
#include "sieve/sieve.h"

namespace tieout {
namespace {

/// Checks the row count against the source's own, because a lost row would otherwise hide a difference.
void CheckNoRowIsLost(const Source& source, const SideResult& side) {
  uint64_t rows = 0;
  for (size_t split = 0; split < source.split_count(); ++split) {
    const std::optional<uint32_t> known = source.RowsIn(split);
    if (!known) return;
    rows += *known;
  }
  Ensure(rows == side.rows, "every row of a table is counted once");
}

}  // namespace

DiffResult RunDiff(const DiffSpec& spec, Context& context, const std::vector<RowObserver*>& observers) {
  DiffRun run(spec, context);
  run.Start(observers);
  const TablePair tables = run.tables();
  Collector& collector = run.collector();
  RowStore store(run.pairing(), context, tables.EstimateRows());
  Sieve(tables, spec.verify || collector.needs_every_row(), store, collector, context);
  MatchRows(run.pairing(), store, collector, context);
  if (BreakdownCounter* breakdown = collector.breakdown()) {
    ScanTable("count groups", *tables.sources[kLeft], {run.pairing().slots[kLeft][breakdown->pair()].field}, context,
              [&](size_t worker, const Batch& batch) { breakdown->AddLeftRows(worker, batch.columns[0]); });
  }
  DiffResult result = run.Finish();
  for (const Side side : kSides) CheckNoRowIsLost(*tables.sources[side], result.sides[side]);
  return result;
}

}  // namespace tieout
