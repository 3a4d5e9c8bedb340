#pragma once

#include <cstddef>
#include <string_view>

#include "base/buffer.h"

namespace parquet {
class ColumnDescriptor;
}

namespace tieout {

/// Has the library decode `count` values, and lays them out as PLAIN does, but with a byte for each boolean.
Buffer DecodeToPlain(const parquet::ColumnDescriptor& leaf, int encoding, std::string_view bytes, size_t count);

}  // namespace tieout
