#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/context.h"
#include "plan/diff_spec.h"

namespace tieout {

/// For unit tests: holds an actual table (left) against an expected one (right), rows by position and types strict.
/// Returns a line for each of the first differences, and reads no further than it needs to find them.
std::vector<std::string> RunAssertion(const Both<Table>& tables, const TableDiffOptions& options, Context& context);

}  // namespace tieout
