#pragma once

#include "match/row_store.h"
#include "match/table_pair.h"
#include "result/collector.h"

namespace tieout {

/// Reads both tables. It hands to the collector the pairs of rows whose outcome it can prove without matching them by
/// value, and puts all other rows in the store. With `reads_every_cell`, it trusts no fingerprint and no stored bytes.
void Sieve(const TablePair& tables, bool reads_every_cell, RowStore& store, Collector& collector, Context& context);

}  // namespace tieout
