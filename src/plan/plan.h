#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "plan/column_roles.h"

namespace tieout {

/// All that is decided before rows are matched.
struct Plan {
  Pairing pairing;
  /// The pair that --by names.
  std::optional<size_t> by;
  /// But for `matching_columns`.
  SchemaResult schema;
  std::vector<Note> notes;

  /// By position, each side's row numbers are taken to follow its last field.
  static Plan Make(const ColumnRoles& roles, const std::vector<size_t>& key, const DiffSpec& spec,
                   const CheckedSpec& checked);
};

}  // namespace tieout
