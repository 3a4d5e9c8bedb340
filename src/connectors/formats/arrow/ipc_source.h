#pragma once

#include <memory>
#include <string>

#include "base/context.h"
#include "base/file.h"
#include "source/source.h"

namespace tieout {

/// Opens a file in the Arrow IPC file format (Feather 2) or stream format.
std::unique_ptr<Source> OpenArrowIpc(std::shared_ptr<File> file, Context& context);

}  // namespace tieout
