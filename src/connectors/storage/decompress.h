#pragma once

#include <memory>

#include "base/context.h"
#include "base/file.h"

namespace tieout {

bool IsCompressed(const File& file);

/// Visits the contents of a compressed file, in order. Throws if the stream is damaged or truncated.
void DecompressInPieces(const std::shared_ptr<File>& file, const std::function<void(std::string_view)>& visit);

/// Returns a decompressed temporary copy with the same name, or the file itself if it is not compressed. Throws if the
/// stream is damaged or truncated.
std::shared_ptr<File> Decompress(const std::shared_ptr<File>& file, Context& context);

}  // namespace tieout
