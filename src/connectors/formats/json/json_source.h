#pragma once

#include <memory>
#include <string>

#include "base/context.h"
#include "base/file.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// JSON Lines, or an array of objects, in UTF-8.
std::unique_ptr<Source> OpenJson(std::shared_ptr<File> file, const ReadOptions& options, Context& context);

}  // namespace tieout
