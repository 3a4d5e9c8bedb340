#pragma once

#include <memory>

#include "base/context.h"
#include "base/file.h"
#include "source/source.h"

namespace tieout {

std::unique_ptr<Source> OpenParquet(std::shared_ptr<File> file, Context& context);

}  // namespace tieout
