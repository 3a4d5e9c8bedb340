#pragma once

#include <cstdint>
#include <functional>

#include "compare/causes.h"

namespace tieout {

/// Diagnoses changed numbers and times by machine arithmetic, without reading them as values. The diagnoses are those
/// that `Diagnose` would give. `count` gets each distinct one, with its widest gap and its number of cells.
///
/// `cells` are the columns as they were read, and `conformed` the same in their common storage. Returns the rows of
/// `changed` that it cannot be sure about.
RowList DiagnoseConformed(const ColumnPair& pair, const Both<const Column*>& cells, const Both<Column>& conformed,
                          const RowList& changed, const std::function<void(const Diagnosis&, uint64_t cells)>& count);

}  // namespace tieout
