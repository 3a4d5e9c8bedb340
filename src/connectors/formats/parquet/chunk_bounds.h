#pragma once

#include "connectors/formats/parquet/parquet_file.h"
#include "values/column_bounds.h"

namespace tieout {

/// Returns a column chunk's bounds from the statistics in the footer. It leaves out any that writers are known to get
/// wrong.
ColumnBounds BoundsOfChunk(const ParquetFile& file, int row_group, int column);

}  // namespace tieout
