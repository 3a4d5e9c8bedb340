#pragma once

#include <memory>
#include <string>

#include "base/context.h"
#include "base/file.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Opens one sheet of an Excel workbook as a source.
std::unique_ptr<Source> OpenXlsx(std::shared_ptr<File> file, const ReadOptions& options, Context& context);

}  // namespace tieout
