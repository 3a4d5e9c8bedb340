#pragma once

#include <cstddef>

#include "base/file.h"

namespace tieout {

/// Returns how deeply the types of an ORC file nest. Call it first, because the ORC library recurses on them without a
/// limit. Returns 0 for LZO, which only that library can decompress. It may throw `ArrowFailure`.
size_t OrcTypeDepth(const File& file);

}  // namespace tieout
