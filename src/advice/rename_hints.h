#pragma once

#include <vector>

#include "plan/column_roles.h"

namespace tieout {

inline constexpr size_t kRenameHintRows = 1000;

/// Returns notes on left-only and right-only columns that look like one renamed column, judging by their names or by
/// the values in their first rows.
std::vector<Note> HintAtRenames(const ColumnRoles& roles, const Both<Source*>& sources);

}  // namespace tieout
