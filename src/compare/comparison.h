#pragma once

#include <cstdint>
#include <vector>

#include "compare/pairing.h"

namespace tieout {

/// How row n of one batch compares with row n of another, for each key and compared column.
struct Comparison {
  struct OfColumn {
    RowList changed;
    uint64_t tolerated = 0;
    uint64_t respelled = 0;
  };

  std::vector<OfColumn> columns;

  static Comparison Of(const Pairing& pairing, const Both<Batch>& rows);

  /// The rows, in order, with a changed cell in a column before `end`.
  RowList RowsChangedBefore(size_t end) const;
};

/// The rows below `count` that are not among the rising `rows`.
RowList AllRowsBut(const RowList& rows, size_t count);

}  // namespace tieout
