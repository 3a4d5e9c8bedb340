#pragma once

#include <arrow/type_fwd.h>

#include <memory>

#include "values/column.h"
#include "values/type.h"

namespace tieout {

/// Returns a schema of types that Parquet can store. A column becomes text if no such type holds all of its values, as
/// with intervals and 16-byte timestamps.
std::shared_ptr<arrow::Schema> SchemaToArrow(const std::vector<Field>& fields);

/// Copies a column's cells into an Arrow array.
std::shared_ptr<arrow::ArrayData> ColumnToArrow(const Type& type, const Column& column);

}  // namespace tieout
