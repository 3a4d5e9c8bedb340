#pragma once

#include <memory>

#include "base/context.h"
#include "base/file.h"
#include "source/source.h"

namespace tieout {

/// Opens a Parquet file as a table. It reads only the footer until rows are requested.
std::unique_ptr<Source> OpenParquet(std::shared_ptr<File> file, Context& context);

}  // namespace tieout
