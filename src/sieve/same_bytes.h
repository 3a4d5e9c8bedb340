#pragma once

#include "sieve/lock_step.h"

namespace tieout {

/// Sieves the splits whose keys and most other columns are stored in the same bytes on both sides, and returns the
/// others. Of the same bytes only the keys are decoded, once; of the rest only the pages that differ.
SplitLists SieveSameBytes(const TablePair& tables, const SieveOutput& output, Context& context);

}  // namespace tieout
