#pragma once

#include "checks/suite.h"

namespace tieout {

/// Throws one `Error` that lists each Spark SQL expression of the suite that is wrong for any table.
void CheckExpressions(const Suite& suite);

}  // namespace tieout
