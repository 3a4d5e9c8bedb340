#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "values/column.h"
#include "values/column_bounds.h"

namespace tieout {

/// Presents a batch to an expression.
struct ExpressionInput {
  size_t rows = 0;
  /// The columns are indexed like the table's fields. Those that the expression does not read may be null.
  std::vector<const Column*> columns;
};

using BoundsOfColumn = std::function<ColumnBounds(int field)>;

}  // namespace tieout
