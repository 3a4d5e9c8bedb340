#pragma once

#include <memory>
#include <string>

#include "base/context.h"
#include "base/file.h"
#include "source/source.h"

namespace tieout {

/// Opens an Apache ORC file as a source.
std::unique_ptr<Source> OpenOrc(std::shared_ptr<File> file, Context& context);

}  // namespace tieout
