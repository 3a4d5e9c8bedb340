#pragma once

#include "plan/column_roles.h"
#include "plan/inputs.h"
#include "result/diff_result.h"

namespace tieout {

/// Lists in a result the columns that were masked, set or not compared. Its columns must have been counted.
void ListColumnRoles(const ColumnRoles& roles, const Inputs& inputs, const DiffSpec& spec, DiffResult& result);

}  // namespace tieout
