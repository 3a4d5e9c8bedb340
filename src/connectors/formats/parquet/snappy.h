#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace tieout {

// A Snappy decoder of our own, because decompression is the largest cost of reading Parquet and the
// packaged library takes more than twice as long (docs/design.md).

/// The size that a block says it has when decompressed.
std::optional<size_t> SnappyLength(std::string_view block);

/// False for a corrupt block, or one that does not fill `into` exactly.
/// `Buffer::kPadding` bytes after the block may be read, and as many after `into` written.
bool SnappyDecompress(std::string_view block, std::span<char> into);

}  // namespace tieout
