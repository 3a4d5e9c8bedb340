#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <string>

#include "values/type.h"

namespace tieout {

/// Converts an Arrow type. Types that differ only in layout (dictionaries, views, large offsets) give the same result.
/// Throws `ArrowFailure` for a type that has no counterpart.
Type TypeFromArrow(const arrow::DataType& type);

/// Fails if a column's type is nested deeper than `kDeepestType`. `place` names the table in the error.
void RefuseDeepType(const arrow::DataType& type, const std::string& place, size_t depth = 0);

/// Returns the array's type, or its storage type if it is an extension type.
const arrow::DataType& StorageOf(const arrow::ArrayData& array);

/// Appends a cell in the storage of `type`, which must come from `TypeFromArrow`. Returns false if the cell is NULL.
bool AppendArrowCell(const arrow::ArrayData& array, int64_t row, const Type& type, std::string& to);

/// Extends or cuts a little-endian integer to `width` bytes.
void AppendResized(std::string_view integer, bool is_signed, size_t width, std::string& to);

}  // namespace tieout
