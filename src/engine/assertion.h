#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/context.h"
#include "plan/diff_spec.h"

namespace tieout {

/// Compares an actual table (left) with an expected one (right) for unit tests, with rows matched by position and
/// strict types. Returns a line for each of the first differences, and reads no further than it needs to find them.
std::vector<std::string> RunAssertion(const Both<Table>& tables, const TableDiffOptions& options, Context& context);

}  // namespace tieout
