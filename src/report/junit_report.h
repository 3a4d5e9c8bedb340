#pragma once

#include <string>

#include "result/diff_result.h"

namespace tieout {

/// Returns JUnit XML with a test case for the schema, one for the rows and one for each compared column. It contains a
/// failure exactly when the result is not equal.
std::string JunitReport(const DiffResult& result, double seconds);

}  // namespace tieout
