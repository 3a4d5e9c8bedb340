#pragma once

#include "sieve/fingerprinter.h"
#include "sieve/sieve_output.h"

namespace tieout {

/// Joins two tables by key, holding a short record of each row of one side in memory while the other streams past.
///
/// A record holds a fingerprint of the `steady` columns, and carries the cells of the other compared columns. Partners
/// with the same fingerprint are compared in the carried columns on the spot. Any other streamed row goes to the store,
/// so only the resident side is read a second time. If nothing is steady, whole rows are carried and nothing is read
/// again.
///
/// `streamed` is the side that should stream, if there is a choice. Returns false, having output nothing, if the
/// records do not fit in memory.
bool JoinByStreaming(const TablePair& tables, const std::vector<size_t>& steady, Side streamed,
                     const SieveOutput& output, Context& context);

}  // namespace tieout
