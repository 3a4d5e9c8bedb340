#pragma once

#include <vector>

#include "checks/check.h"

namespace tieout {

/// Lists what a check let pass or left out, each with what it did and the reason that the suite gives for it. `diff` is
/// null unless the check compared rows.
std::vector<AppliedRule> AppliedRulesOf(const Check& check, const DiffResult* diff);

}  // namespace tieout
