#pragma once

#include <string>

#include "result/diff_result.h"

namespace tieout {

/// Returns the result as JSON. docs/results.md lists its members.
std::string JsonReport(const DiffResult& result);

}  // namespace tieout
