#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "expr/scalar.h"
#include "values/type.h"

namespace tieout::expr {

/// Holds a parsed expression whose names are not yet resolved. Operators are calls, named as in the function table.
struct Syntax {
  enum class Kind : uint8_t { kLiteral, kName, kCall, kCast, kTryCast };

  Kind kind = Kind::kLiteral;
  size_t offset = 0;
  std::string name = {};
  std::vector<Syntax> arguments = {};
  /// This is the type of a literal, or the target type of a cast.
  Type type = {};
  Scalar value = {};
  size_t depth = 1;
};

}  // namespace tieout::expr
