#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/context.h"
#include "sources/read_options.h"
#include "sources/source.h"

namespace tieout {

/// Opens a path, or standard input for "-". The format is told from the content, then from the name.
std::unique_ptr<Source> OpenSource(const std::string& location, const ReadOptions& options, Context& context);

/// The SIMD kernels that this processor can run, best first.
std::vector<std::string> SimdKernels();

}  // namespace tieout
