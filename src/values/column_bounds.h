#pragma once

#include <optional>
#include <string>

namespace tieout {

/// Describes what is known of some cells without reading them. By default nothing is known.
struct ColumnBounds {
  /// All values lie between these bounds, which are stored like the column's cells and need not occur themselves. NaN
  /// counts as the greatest float.
  std::optional<std::string> least;
  std::optional<std::string> greatest;
  bool may_hold_nulls = true;
  bool may_hold_values = true;
  /// Holds the exact number of NULLs, if it is known.
  std::optional<uint64_t> nulls = std::nullopt;
};

}  // namespace tieout
