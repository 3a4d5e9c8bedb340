#pragma once

#include <arrow/type_fwd.h>

#include <memory>

#include "values/column.h"
#include "values/type.h"

namespace tieout {

/// In types that Parquet can store. Where none holds every value (intervals, timestamps of 16 bytes), it is text.
std::shared_ptr<arrow::Schema> SchemaToArrow(const std::vector<Field>& fields);

/// Copies the cells.
std::shared_ptr<arrow::ArrayData> ColumnToArrow(const Type& type, const Column& column);

}  // namespace tieout
