#pragma once

#include <vector>

#include "plan/column_roles.h"
#include "result/diff_result.h"

namespace tieout {

/// Returns notes on what may be misleading in a result, and on what to try next. `compared` holds each side's keys and
/// compared fields.
std::vector<Note> Advise(const DiffResult& result, const DiffSpec& spec, const ColumnRoles& roles,
                         const Both<Source*>& sources, const Both<std::vector<int>>& compared);

}  // namespace tieout
