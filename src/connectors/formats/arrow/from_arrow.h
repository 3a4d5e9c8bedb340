#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <string>

#include "values/type.h"

namespace tieout {

/// Types that differ only in layout (dictionaries, views, large offsets) come out the same.
/// Throws `ArrowFailure` for one that has no counterpart.
Type TypeFromArrow(const arrow::DataType& type);

/// Holds a column of the table at `place` to `kDeepestType`.
void RefuseDeepType(const arrow::DataType& type, const std::string& place, size_t depth = 0);

/// The type of the array, or that in which its extension type is stored.
const arrow::DataType& StorageOf(const arrow::ArrayData& array);

/// Appends a cell in the storage of `type`, which is what `TypeFromArrow` gave. False for NULL.
bool AppendArrowCell(const arrow::ArrayData& array, int64_t row, const Type& type, std::string& to);

/// Extends or cuts a little-endian integer to `width` bytes.
void AppendResized(std::string_view integer, bool is_signed, size_t width, std::string& to);

}  // namespace tieout
