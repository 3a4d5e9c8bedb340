#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace tieout {

// We have our own Snappy decoder, because decompression is the largest cost of reading Parquet and the packaged library
// takes more than twice as long (docs/design.md).

/// Returns the decompressed size that a block declares, or nothing if that size is malformed or impossibly large.
std::optional<size_t> SnappyLength(std::string_view block);

/// Decompresses a block. Returns false if it is corrupt, or does not fill `into` exactly. It may read
/// `Buffer::kPadding` bytes past the block, and write as many past `into`.
bool SnappyDecompress(std::string_view block, std::span<char> into);

}  // namespace tieout
