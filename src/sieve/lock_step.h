#pragma once

#include "match/row_store.h"
#include "sieve/ledger.h"
#include "sieve/probe.h"

namespace tieout {

/// Where the sieve's proofs put what they find.
struct SieveOutput {
  Ledger* ledger;
  RowStore* store;
  Collector* collector;
};

/// Whether two identical rows may be settled on sight. Without a key, that could change which of several
/// equal rows are left over, unless equal rows look the same in every way.
bool CanCancelPairsOnSight(const Pairing& pairing);

/// Walks both sides abreast, for tables that come in one order and whose splits know their rows. Partners are compared
/// as they pass, and those that differ go straight to the store, so nothing is read twice. Where the order breaks
/// down, the rows are fingerprinted instead.
void SieveInLockStep(const TablePair& tables, const SplitLists& splits, const SieveOutput& output, Context& context);

}  // namespace tieout
