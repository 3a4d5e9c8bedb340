#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "values/column.h"

namespace tieout {

/// Stands for `rows` rows that have the same cells as `row`, which is the first of them.
struct CellGroup {
  uint32_t row;
  uint32_t rows;
};

/// Groups the rows of some columns by the bytes of their cells. The columns must have the same number of rows.
std::vector<CellGroup> GroupByCells(std::span<const Column> columns);

}  // namespace tieout
