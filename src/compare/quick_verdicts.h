#pragma once

#include <optional>
#include <span>

#include "values/column_pair.h"

namespace tieout {

/// Judges the cells of `rows` in two conformed columns by machine arithmetic, without reading them as values. It gives
/// the verdict that `ColumnPair::Judge` would, or none where it cannot be sure.
void JudgeConformed(const ColumnPair& pair, const Both<Column>& columns, const RowList& rows,
                    std::span<std::optional<Verdict>> verdicts);

}  // namespace tieout
