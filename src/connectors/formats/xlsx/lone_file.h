#pragma once

#include <memory>

#include "base/context.h"
#include "base/file.h"

namespace tieout {

/// Unpacks the only file in a zip archive to a temporary file that bears the archive's name. Returns null unless the
/// archive holds exactly one file; a workbook holds several.
std::shared_ptr<File> UnpackLoneFile(const std::shared_ptr<File>& archive, Context& context);

}  // namespace tieout
