#pragma once

#include <string>
#include <vector>

#include "explain/evidence/round.h"

namespace tieout {

/// Finds the columns on one side only that hold the data of such a column on the other, as it is or under a rule.
/// Returns their left and right names. It reads those columns of both tables once.
std::vector<Both<std::string>> FindRenamedColumns(const Round& round);

}  // namespace tieout
