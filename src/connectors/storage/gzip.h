#pragma once

#include <functional>
#include <string_view>

#include "base/file.h"

namespace tieout {

/// Decompresses a gzip file with ISA-L, which is about three times as fast as zlib, and visits the result in pieces.
/// The file may have several members. Throws `ArrowFailure` if it is damaged or cut short.
void Gunzip(const File& file, const std::function<void(std::string_view)>& visit);

}  // namespace tieout
