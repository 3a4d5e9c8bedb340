#pragma once

#include <memory>
#include <string>

#include "base/context.h"
#include "source/source.h"
#include "tieout/table.h"

namespace tieout {

/// Opens an in-memory frame as a source. Its rows are read in place, not copied.
std::unique_ptr<Source> OpenFrame(const std::string& name, const Frame& frame, Context& context);

}  // namespace tieout
