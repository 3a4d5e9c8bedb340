#pragma once

#include "connectors/formats/parquet/parquet_file.h"
#include "values/column_bounds.h"

namespace tieout {

/// From the footer's statistics, where the program that wrote them is not known to get them wrong.
ColumnBounds BoundsOfChunk(const ParquetFile& file, int row_group, int column);

}  // namespace tieout
