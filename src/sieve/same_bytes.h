#pragma once

#include "sieve/lock_step.h"

namespace tieout {

/// Sieves the splits whose keys and most other columns are stored in the same bytes on both sides, and returns the
/// other splits. It decodes only the keys, and the pages that differ.
SplitLists SieveSameBytes(const TablePair& tables, const SieveOutput& output, Ledger& ledger, Context& context);

}  // namespace tieout
