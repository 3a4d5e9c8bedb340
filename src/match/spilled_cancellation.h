#pragma once

#include "base/bucket.h"
#include "match/row_emitter.h"

namespace tieout {

/// Does what `CancelEqualRows` does, for more distinct rows than fit in memory, and returns the rows that remain. Each
/// step sorts both sides on disk and merges them. The buckets hold rows as `AppendCountedRow` writes them.
Both<Bucket> CancelSpilledRows(const Pairing& pairing, Both<Bucket> rows, RowEmitter& emitter, Context& context);

}  // namespace tieout
