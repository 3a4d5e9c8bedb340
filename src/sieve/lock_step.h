#pragma once

#include "sieve/ledger.h"
#include "sieve/probe.h"
#include "sieve/sieve_output.h"

namespace tieout {

/// Returns whether two identical rows may be counted as soon as they meet. Without a key, that could change which of
/// several equal rows are left over, unless equal rows look the same in every way.
bool CanCancelPairsOnSight(const Pairing& pairing);

/// Walks through two tables that come in one order, side by side. Partners are compared as they pass, and those that
/// differ go straight to the store, so nothing but raw records is read twice. Where the order breaks down, rows are
/// fingerprinted.
void SieveInLockStep(const TablePair& tables, const SplitLists& splits, const FingerprintBasis& basis,
                     const SieveOutput& output, Ledger& ledger, Context& context);

}  // namespace tieout
