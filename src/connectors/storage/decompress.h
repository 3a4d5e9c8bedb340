#pragma once

#include <memory>

#include "base/context.h"
#include "base/file.h"

namespace tieout {

/// A temporary copy under the same name, or the file itself if it is not compressed. A stream that is damaged or cut
/// short is an error.
std::shared_ptr<File> Decompress(const std::shared_ptr<File>& file, Context& context);

}  // namespace tieout
