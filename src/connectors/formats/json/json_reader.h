#pragma once

#include <cstddef>
#include <memory>

#include "base/file.h"
#include "connectors/formats/json/json_columns.h"
#include "connectors/formats/json/row_cutter.h"
#include "source/source.h"

namespace tieout {

/// Reads a split that `columns` has surveyed. `columns` and `file` must outlive the reader.
///
/// In a column of mixed kinds, a string that would pass for another JSON value keeps its quotes. Other strings stay
/// bare, so that one stray number does not set a whole column apart from the same strings elsewhere.
std::unique_ptr<BatchReader> ReadJsonSplit(const File& file, const JsonSplit& split, const JsonColumns& columns,
                                           const ReadRequest& request, size_t batch_rows);

}  // namespace tieout
