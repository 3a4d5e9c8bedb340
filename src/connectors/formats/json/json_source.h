#pragma once

#include <memory>
#include <string>

#include "base/context.h"
#include "base/file.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Opens a UTF-8 file that holds JSON Lines or an array of objects.
std::unique_ptr<Source> OpenJson(std::shared_ptr<File> file, const ReadOptions& options, Context& context);

}  // namespace tieout
