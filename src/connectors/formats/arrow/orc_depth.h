#pragma once

#include <cstddef>

#include "base/file.h"

namespace tieout {

/// How deep the types of an ORC file's columns nest. The library recurses on them without a limit, so this is asked
/// first. It throws `ArrowFailure`, and gives 0 for LZO, which only that library can unpack.
size_t OrcTypeDepth(const File& file);

}  // namespace tieout
