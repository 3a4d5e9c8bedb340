#pragma once

#include "match/row_store.h"
#include "match/table_pair.h"
#include "result/collector.h"

namespace tieout {

/// Counts the rows that it can prove identical, and puts all others in the store. It never decides that rows differ,
/// and knows no tolerances.
///
/// Returns false, having done nothing, when the first rows show that too many differ for it to pay.
bool Sieve(const TablePair& tables, RowStore& store, Collector& collector, Context& context);

}  // namespace tieout
