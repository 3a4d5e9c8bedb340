#pragma once

#include "values/cell_reader.h"
#include "values/column.h"

namespace tieout {

/// A column in a storage where equal values have equal bytes.
struct Conformed {
  Column column;
  /// Rows whose values that storage cannot hold. Their slots read as NULL.
  RowList misfits;
};

/// Whether the reader's columns are in that storage as they come, but for the several zeros and NaNs of a float.
bool IsConformed(const Type& storage, const CellReader& reader);

Conformed ConformTo(const Type& storage, const CellReader& reader, const Column& column);

}  // namespace tieout
