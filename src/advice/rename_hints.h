#pragma once

#include <vector>

#include "plan/column_roles.h"

namespace tieout {

inline constexpr size_t kRenameHintRows = 1000;

/// Notes on left-only and right-only columns that look like one column under two names: by the values in their
/// first rows, or by their names.
std::vector<Note> HintAtRenames(const ColumnRoles& roles, const Both<Source*>& sources);

}  // namespace tieout
