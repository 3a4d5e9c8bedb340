#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "values/column.h"
#include "values/column_bounds.h"

namespace tieout {

/// A batch as an expression sees it.
struct ExpressionInput {
  size_t rows = 0;
  /// By their places in the table's fields. Those that the expression does not read may be null.
  std::vector<const Column*> columns;
};

using BoundsOfColumn = std::function<ColumnBounds(int field)>;

}  // namespace tieout
