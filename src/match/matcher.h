#pragma once

#include "base/context.h"
#include "match/row_store.h"
#include "result/collector.h"

namespace tieout {

/// Matches every row in the store, hands the outcomes to the collector, and empties the store. Each worker takes one
/// partition at a time and shares nothing. Hashes only bring rows together; keys are confirmed by value.
void MatchRows(const Pairing& pairing, RowStore& store, Collector& collector, Context& context);

}  // namespace tieout
