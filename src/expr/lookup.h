#pragma once

#include <cstddef>

#include "expr/node.h"

namespace tieout::expr {

/// Tests a value against constants. Comparisons, IN and IS NULL all reduce to this, so they share its typed loops and
/// its reasoning about bounds.
struct Lookup {
  /// The constants are distinct, ascending, not NULL, and in the same `Form` as the value.
  Scalars constants;
  /// Holds the result for each region: below the first constant, at it, between it and the second, and so on.
  Truths regions;
  Truth of_null = Truth::kUnknown;

  /// Returns a lookup that is true at the constants, which may come in any order, and `elsewhere` for other values.
  static Lookup AnyOf(Scalars constants, Truth elsewhere, Truth of_null);
};

NodePtr MakeLookup(NodePtr value, Lookup lookup, size_t offset);

}  // namespace tieout::expr
