#pragma once

#include "match/row_store.h"
#include "result/collector.h"
#include "sieve/suspects.h"

namespace tieout {

/// Each row that the sieve reads ends up in exactly one of these.
struct SieveOutput {
  /// Takes the pairs of rows whose outcome is certain.
  Collector* collector;
  /// Takes the other rows, if they are at hand.
  RowStore* store;
  /// Takes the places of the rows that must be read again.
  Suspects* suspects;
};

}  // namespace tieout
