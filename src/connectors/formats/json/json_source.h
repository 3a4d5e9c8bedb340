#pragma once

#include <memory>
#include <string>

#include "base/context.h"
#include "base/file.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Opens a UTF-8 file that holds JSON Lines or an array of objects. If the file `is_part` of a folder, a lone
/// object in it is a row and not a wrapper around rows.
std::unique_ptr<Source> OpenJson(std::shared_ptr<File> file, const ReadOptions& options, bool is_part,
                                 Context& context);

}  // namespace tieout
