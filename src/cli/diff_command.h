#pragma once

#include "cli/arguments.h"
#include "cli/process.h"

namespace tieout {

/// Runs the diff and writes all its outputs.
ExitStatus RunDiff(const Arguments& arguments, Context& context);

}  // namespace tieout
