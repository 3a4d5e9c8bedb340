#pragma once

#include <cstddef>
#include <string_view>

#include "base/buffer.h"

namespace parquet {
class ColumnDescriptor;
}

namespace tieout {

/// Decodes `count` values with the library, and returns them in the PLAIN layout, except that a boolean takes a byte.
Buffer DecodeToPlain(const parquet::ColumnDescriptor& leaf, int encoding, std::string_view bytes, size_t count);

}  // namespace tieout
