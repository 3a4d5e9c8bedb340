#pragma once

#include "sources/parquet/parquet_file.h"
#include "values/column_bounds.h"

namespace tieout {

/// From the footer's statistics, where the library trusts the program that wrote them.
ColumnBounds BoundsOfChunk(const ParquetFile& file, int row_group, int column);

}  // namespace tieout
