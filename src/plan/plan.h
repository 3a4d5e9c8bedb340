#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "plan/computed_columns.h"

namespace tieout {

/// Holds everything that is decided before rows are matched.
struct Plan {
  Pairing pairing;
  /// The index of the column pair that --by names.
  std::optional<size_t> by;
  std::vector<std::string> skipped_rules;
  /// This is complete except for `matching_columns`, which depends on the rows.
  SchemaResult schema;
  std::vector<Note> notes;

  /// Makes the plan. When rows are matched by position, it expects each side's row number to follow its last field.
  /// All columns of the `repaired` side are carried.
  static Plan Make(const ColumnRoles& roles, const ComputedColumns& computed, const std::vector<size_t>& key,
                   const DiffSpec& spec, const CheckedSpec& checked, std::optional<Side> repaired);
};

}  // namespace tieout
