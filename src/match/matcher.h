#pragma once

#include "base/context.h"
#include "match/row_store.h"
#include "result/collector.h"

namespace tieout {

/// Finds the fate of every row in the store, and empties it. A worker takes one partition at a time,
/// and shares nothing. Hashes only bring rows together; keys are confirmed by value.
void MatchRows(const Pairing& pairing, RowStore& store, Collector& collector, Context& context);

}  // namespace tieout
