#pragma once

#include <vector>

#include "explain/evidence/round.h"

namespace tieout {

/// Returns some fields of a fair sample of the rows that pair, whether or not they differ. It reads both tables once.
Both<Batch> SampleTablePartners(const Round& round, const Both<std::vector<int>>& fields);

}  // namespace tieout
