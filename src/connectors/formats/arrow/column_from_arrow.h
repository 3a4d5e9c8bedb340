#pragma once

#include <arrow/type_fwd.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "values/column.h"
#include "values/type.h"

namespace tieout {

/// Says which rows of an array to convert, and how.
struct ArrowRows {
  int64_t first = 0;
  size_t count = 0;
  /// If not empty, this selects `count` rows by their ascending offsets from `first`.
  std::span<const uint32_t> picked = {};
  /// Whether the array outlives the column, so that text can be viewed in place.
  bool is_lasting = false;
};

/// Converts rows of a valid Arrow array to a `Column`. `type` must come from `TypeFromArrow`. Throws `ArrowFailure` for
/// a value that the type cannot hold.
Column ColumnFromArrow(const arrow::ArrayData& array, const ArrowRows& rows, const Type& type);

}  // namespace tieout
