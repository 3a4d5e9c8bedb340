#pragma once

#include <cstdint>
#include <optional>

#include "connectors/formats/parquet/parquet_file.h"
#include "values/column.h"

namespace tieout {

struct ColumnSlice {
  const ParquetFile* file = nullptr;
  int column = 0;
  RowGroupSlice slice;
};

/// Compares pages as they are stored, and gives the rows, from the start of the slices, of those that differ.
/// Nothing where that is all or most of them.
std::optional<RowList> RowsOfUnlikePages(const ColumnSlice& left, const ColumnSlice& right);

}  // namespace tieout
