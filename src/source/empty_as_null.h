#pragma once

#include <memory>
#include <vector>

#include "base/side.h"
#include "source/source.h"

namespace tieout {

/// Returns whether a column can hold empty text while its partner reads empty text as NULL.
bool MustReadEmptyAsNull(const Field& own, const Field& partner);

/// Where one of two paired columns cannot tell empty text from NULL, makes the other read empty text as NULL too. A
/// note reports how many cells were affected.
void ReadEmptyAsNull(Both<std::shared_ptr<Source>>& sources, const Both<std::vector<int>>& paired);

/// Makes the empty cells of a column of varying width NULL, and returns how many it changed.
uint64_t NullifyEmptyCells(Column& column);

}  // namespace tieout
