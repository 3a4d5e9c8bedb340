#pragma once

#include <cstddef>

#include "base/file.h"

namespace tieout {

/// How many groups of a Parquet file's schema lie within one another, the root included. The library recurses on them
/// without a limit, so this is asked first. Of a damaged footer, only the part before the damage counts.
size_t SchemaDepth(const File& file);

}  // namespace tieout
