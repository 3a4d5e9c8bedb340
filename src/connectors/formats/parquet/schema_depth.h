#pragma once

#include <cstddef>

#include "base/file.h"

namespace tieout {

/// Returns how deeply the groups of a Parquet file's schema are nested, counting the root. The library recurses on them
/// without a limit, so this must be checked before it opens the file. If the footer is damaged, only the part before
/// the damage counts.
size_t SchemaDepth(const File& file);

}  // namespace tieout
