#pragma once

#include <vector>

#include "explain/evidence/round.h"
#include "result/explanation.h"

namespace tieout {

/// Finds, for each status, the filter that best tells a round's differing rows from the others, if any does.
std::vector<Slice> FindSlices(const Round& round);

/// Finds, for each status, the file of a folder or Delta table that holds most of a round's differing rows, if any
/// does.
std::vector<Slice> FindFileSlices(const Round& round);

}  // namespace tieout
