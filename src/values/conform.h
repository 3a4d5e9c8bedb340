#pragma once

#include "values/cell_reader.h"
#include "values/column.h"

namespace tieout {

/// Holds a column that was converted to a storage in which equal values have equal bytes.
struct Conformed {
  Column column;
  /// Lists the rows whose values that storage cannot hold. Their slots read as NULL.
  RowList misfits;
};

/// Returns whether the reader's columns are already in that storage, apart from a float's several zeros and NaNs.
bool IsConformed(const Type& storage, const CellReader& reader);

Conformed ConformTo(const Type& storage, const CellReader& reader, const Column& column);

}  // namespace tieout
