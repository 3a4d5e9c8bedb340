#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "match/row_emitter.h"

namespace tieout {

/// Stands for `count` rows that have the same bytes.
struct CountedRow {
  RowRecord record;
  uint64_t count = 0;
};

/// In one step of cancelling, rows pair if their cells before `end` have this likeness.
struct CancellingStep {
  Likeness likeness;
  size_t end;
};

/// Returns the steps, from the most alike to the least.
std::array<CancellingStep, 4> CancellingSteps(const Pairing& pairing);

/// Pairs equal rows of the two sides one for one, the most alike first, and subtracts them from the counts. When the
/// tables are compared as sets, each value gives at most one pair or keeps one row, and its other rows are ignored.
/// Which rows remain does not depend on their order.
void CancelEqualRows(const Pairing& pairing, std::span<CountedRow* const> rows, RowEmitter& emitter);

/// Calls `visit(index, batch, row)` for each of the records, decoded up to the column `end`.
void ForEachDecoded(const RowEmitter& emitter, std::span<const RowRecord> records, size_t end,
                    const std::function<void(size_t, const Batch&, size_t)>& visit);

/// Appends bytes that are equal for two rows exactly when their cells before `end` are alike.
void AppendRowLikeness(const Pairing& pairing, Likeness likeness, Side side, const Batch& batch, size_t row, size_t end,
                       std::string& to);

}  // namespace tieout
