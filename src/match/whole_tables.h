#pragma once

#include "match/row_store.h"
#include "match/table_pair.h"
#include "result/collector.h"

namespace tieout {

/// Reads every cell of both tables, without fingerprints, and leaves in the store the rows that still need matching.
///
/// When the left table fits in memory, a right row whose key occurs once on each side is compared with its partner as
/// it is read, and is never stored. That halves the memory and saves a third of the time.
void LoadWholeTables(const TablePair& tables, RowStore& store, Collector& collector, Context& context);

}  // namespace tieout
