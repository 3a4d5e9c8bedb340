#pragma once

#include <vector>

#include "checks/suite.h"

namespace tieout {

/// Lists the tables of the suite's datasources, and finds those and the columns that the results do not cover.
std::vector<SourceCoverage> FindCoverage(const Suite& suite, const std::vector<CheckResult>& results, Context& context);

/// Returns a result that fails unless everything was compared, or left out on purpose.
CheckResult JudgeCoverage(const std::vector<SourceCoverage>& coverage);

}  // namespace tieout
