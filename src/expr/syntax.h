#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "expr/scalar.h"
#include "values/type.h"

namespace tieout::expr {

/// An expression as written, before its names are looked up. Operators are calls, named as in the function table.
struct Syntax {
  enum class Kind : uint8_t { kLiteral, kName, kCall, kCast, kTryCast };

  Kind kind = Kind::kLiteral;
  size_t offset = 0;
  std::string name = {};
  std::vector<Syntax> arguments = {};
  /// Of a literal, or what is cast to.
  Type type = {};
  Scalar value = {};
  size_t depth = 1;
};

}  // namespace tieout::expr
