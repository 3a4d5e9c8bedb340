#pragma once

#include <memory>

#include "base/context.h"
#include "base/file.h"

namespace tieout {

/// A temporary copy of the one file in a zip archive, under the archive's name. Null if it holds several, as a workbook
/// does.
std::shared_ptr<File> UnpackLoneFile(const std::shared_ptr<File>& archive, Context& context);

}  // namespace tieout
