#pragma once

#include <memory>

#include "base/context.h"
#include "base/file.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Opens a CSV file. Its separator is `usual_separator` unless the content or the options show another.
std::unique_ptr<Source> OpenCsv(std::shared_ptr<File> file, const ReadOptions& options, char usual_separator,
                                Context& context);

}  // namespace tieout
