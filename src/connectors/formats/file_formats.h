#pragma once

#include <memory>

#include "base/context.h"
#include "base/file.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Opens one file. Its compression, encoding and format are detected from its content, or failing that from its name.
/// `is_part` says that the file is one of several that form a table.
std::unique_ptr<Source> OpenTableFile(std::shared_ptr<File> file, const ReadOptions& options, Context& context,
                                      bool is_part = false);

}  // namespace tieout
