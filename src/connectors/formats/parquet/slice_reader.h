#pragma once

#include <memory>

#include "base/context.h"
#include "connectors/formats/parquet/parquet_file.h"
#include "source/source.h"

namespace tieout {

/// Returns whether a column is decoded directly from its pages, rather than through Arrow's reader.
bool UsesPageKernels(const ParquetFile& file, int column, const Tuning& tuning);

/// Returns a reader of a slice that stays within one worker's share of the memory. A row's position counts from the
/// start of the slice.
std::unique_ptr<BatchReader> ReadSlice(const ParquetFile& file, RowGroupSlice slice, const ReadRequest& request,
                                       const Context& context);

}  // namespace tieout
