#pragma once

#include <cstddef>

#include "expr/node.h"

namespace tieout::expr {

/// A test of a value against constants. Comparisons, IN and IS NULL all come to this, and so share their typed loops
/// and the reasoning about bounds.
struct Lookup {
  /// Distinct, rising, not NULL, and in the form of the value.
  Scalars constants;
  /// The truth for each region that the constants make: below the first, at it, between it and the second, and so on.
  Truths regions;
  Truth of_null = Truth::kUnknown;

  /// True at the constants, which may come in any order, and `elsewhere` between them.
  static Lookup AnyOf(Scalars constants, Truth elsewhere, Truth of_null);
};

NodePtr MakeLookup(NodePtr value, Lookup lookup, size_t offset);

}  // namespace tieout::expr
