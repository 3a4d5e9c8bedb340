#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/buffer.h"

namespace tieout {

/// Compresses bytes as one LZ4 block. The result lies in `scratch`.
std::string_view CompressLz4(std::string_view bytes, std::string& scratch);
/// Restores the `size` bytes that `CompressLz4` was given.
Buffer DecompressLz4(std::string_view block, size_t size);

}  // namespace tieout
