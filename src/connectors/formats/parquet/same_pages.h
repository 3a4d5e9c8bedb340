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

/// Compares the stored bytes of two slices' pages, and returns the rows of the pages that differ, counted from the
/// start of the slices. Returns nothing if the pages cannot be compared, or if all or most of them seem to differ.
std::optional<RowList> RowsOfUnlikePages(const ColumnSlice& left, const ColumnSlice& right);

}  // namespace tieout
