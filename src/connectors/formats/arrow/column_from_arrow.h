#pragma once

#include <arrow/type_fwd.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "values/column.h"
#include "values/type.h"

namespace tieout {

/// Which rows of an array to convert, and how.
struct ArrowRows {
  int64_t first = 0;
  size_t count = 0;
  /// If not empty, `count` rising distances from `first`.
  std::span<const uint32_t> picked = {};
  /// The array outlives the column, so text can be viewed where it lies.
  bool is_lasting = false;
};

/// The array must be valid, and `type` what `TypeFromArrow` gave. Throws `ArrowFailure` for a value that the type
/// cannot hold.
Column ColumnFromArrow(const arrow::ArrayData& array, const ArrowRows& rows, const Type& type);

}  // namespace tieout
