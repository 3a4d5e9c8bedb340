#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/context.h"
#include "engine/diff_spec.h"

namespace tieout {

enum class FloatingComparison : uint8_t { kExact, kAbsolute, kRelative };

struct TableDiffOptions {
  size_t max_diffs = 1;
  FloatingComparison floating_comparison = FloatingComparison::kExact;
  bool ignore_column_order = false;
  /// Go on to the values of the shared columns of equal type when the schemas differ.
  bool keep_going = false;
};

/// For unit tests: holds an actual table (left) against an expected one (right), rows by position and types strict.
/// Returns a line for each of the first differences, and reads no further than it needs to find them.
std::vector<std::string> TableDiff(const Both<SideSpec>& tables, const TableDiffOptions& options, Context& context);

}  // namespace tieout
