#pragma once

#include <string>
#include <vector>

#include "connectors/multi_file/file_table.h"

namespace tieout {

/// One definition that a column has among the files, and the first file that has it.
struct ColumnVariant {
  const Field* field;
  const std::string* path;
};

/// Adds to `layout` a column that can hold every variant without loss, or throws if there is none. The column takes the
/// first variant's name. Returns false if the variants are untyped and their inferred types disagree, in which case the
/// column's `inferred` is only a fallback.
bool AddColumnUnion(const std::vector<ColumnVariant>& variants, const std::string& table, TableLayout& layout);

}  // namespace tieout
