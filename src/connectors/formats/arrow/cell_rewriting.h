#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "values/column.h"
#include "values/nested.h"

namespace tieout {

/// Returns a column of the same width, in which `rewrite(cell, to)` has produced each cell that is not NULL.
template <typename Rewrite>
Column RewriteCells(const Column& cells, const Rewrite& rewrite) {
  ColumnBuilder builder(cells.width);
  std::string made;
  for (size_t row = 0; row < cells.rows; ++row) {
    made.clear();
    if (!cells.IsNull(row)) rewrite(cells.Cell(row), made);
    cells.IsNull(row) ? builder.AppendNull() : builder.Append(made);
  }
  return builder.Finish();
}

/// Appends a nested cell, in which `rewrite(child, bytes, to)` has made each child that is not NULL.
template <typename Rewrite>
void RewriteChildren(const Type& type, std::string_view cell, std::string& to, const Rewrite& rewrite) {
  ForEachChild(type, cell, [&](size_t child, std::optional<std::string_view> bytes) {
    std::string made;
    if (bytes) rewrite(child, *bytes, made);
    AppendChild(to, type.children[child].type, bytes ? std::optional<std::string_view>(made) : std::nullopt);
  });
}

}  // namespace tieout
