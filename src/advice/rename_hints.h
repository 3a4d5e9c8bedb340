#pragma once

#include <vector>

#include "plan/column_roles.h"

namespace tieout {

inline constexpr size_t kRenameHintRows = 1000;

/// Returns notes on left-only and right-only columns that look like one renamed column, judging by their names or by
/// the values in their first rows.
std::vector<Note> HintAtRenames(const ColumnRoles& roles, const Both<Source*>& sources);

struct RenameGuess {
  Both<std::string> names;
  /// Is true if the two columns have most of their values in common, and false if only their names are alike.
  bool shares_values = false;
};

/// Pairs the columns that are on one side only, by their names and by the values in the first rows.
std::vector<RenameGuess> GuessRenames(const ColumnRoles& roles, const Both<Source*>& sources);

}  // namespace tieout
