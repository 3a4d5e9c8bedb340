#pragma once

#include <cstdint>
#include <vector>

#include "compare/pairing.h"

namespace tieout {

/// Records how row n of one batch compares with row n of another, for each key and compared column.
struct Comparison {
  struct OfColumn {
    RowList changed;
    uint64_t tolerated = 0;
    uint64_t respelled = 0;
    /// Holds both columns in their common storage, if many of their cells were unlike. A cell that does not fit is
    /// NULL.
    std::optional<Both<Column>> conformed;
  };

  std::vector<OfColumn> columns;

  static OfColumn OfColumns(const ColumnPair& pair, const Column& left, const Column& right);
  static Comparison Of(const Pairing& pairing, const Both<Batch>& rows);
  /// Compares only the columns of these slots. The others count as identical, and are not read.
  static Comparison Of(const Pairing& pairing, const Both<Batch>& rows, std::span<const size_t> slots);

  /// Returns, in order, the rows that have a changed cell in a column before `end`.
  RowList RowsChangedBefore(size_t end) const;
};

/// Returns the rows below `count` that are not in `rows`, which must be ascending.
RowList AllRowsBut(const RowList& rows, size_t count);

}  // namespace tieout
