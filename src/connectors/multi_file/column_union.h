#pragma once

#include <string>
#include <vector>

#include "connectors/multi_file/file_table.h"

namespace tieout {

/// One way in which files hold a column, and the first file that does.
struct ColumnVariant {
  const Field* field;
  const std::string* path;
};

/// Adds to `layout` the column that loses nothing of any variant, or fails. It is named as the first is.
/// False if the variants are untyped and look unlike, so that its `inferred` is only a fallback.
bool AddColumnUnion(const std::vector<ColumnVariant>& variants, const std::string& table, TableLayout& layout);

}  // namespace tieout
