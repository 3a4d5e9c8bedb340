#pragma once

#include <string>

#include "base/context.h"
#include "base/side.h"
#include "tieout/suite.h"

namespace tieout {

/// Drafts a suite that compares two folders, files or databases, with a check for each pair of tables. Paths
/// are written relative to `suite_path`.
StarterSuite StarterFor(const Both<std::string>& addresses, const std::string& suite_path, bool explains,
                        Context& context);

}  // namespace tieout
