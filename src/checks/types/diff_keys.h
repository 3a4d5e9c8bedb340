#pragma once

#include "checks/keys.h"
#include "plan/diff_spec.h"

namespace tieout {

/// A key for each option of `tieout diff`.
Keys DiffKeys();
/// All but the sides' locations, filters and reading. It has passed the engine's validator.
DiffSpec ParseDiffKeys(const Node& check, Problems& problems);

}  // namespace tieout
