#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include "plan/column_roles.h"
#include "plan/inputs.h"

namespace tieout {

/// Lists the fields that a run adds to its sources for its own use. No report shows them as columns.
struct ComputedColumns {
  /// For each entry that an expression replaces on a side, this holds its fields as they were read.
  std::map<size_t, Both<int>> originals;
  /// This holds the values to group by, unless those are a column of both sides.
  std::optional<Both<int>> by;
  /// This side's value says which group a pair of rows is in.
  Side by_side = kLeft;
  bool is_by_masked = false;

  /// Adds the fields. The columns must have been paired before.
  static ComputedColumns AddTo(const Inputs& inputs, const ColumnRoles& roles, const DiffSpec& spec);

  std::vector<int> FieldsOn(Side side) const;
};

}  // namespace tieout
