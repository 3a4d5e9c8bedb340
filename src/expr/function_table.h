#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/call.h"

namespace tieout::expr {

/// Describes a function or an operator, and how to bind a call of it.
struct Function {
  static constexpr size_t kAny = SIZE_MAX;

  /// Lists the function's names, separated by commas.
  std::string_view names;
  size_t least_arguments;
  size_t most_arguments;
  std::function<NodePtr(Call&)> bind;
  /// Is true if a row may leave some arguments unevaluated.
  bool branches = false;
};

using Functions = std::vector<Function>;

/// Defines a function that has fixed types and returns NULL if any argument is NULL. The last `optional` parameters may
/// be left out.
Function Plain(std::string_view names, std::vector<Type> parameters, Type result, Kernel kernel, size_t optional = 0);

/// Finds a function by its lower-case name, or returns null.
const Function* FindFunction(std::string_view name);
/// Returns the names in the table that are single words, leaving out symbols and phrases.
std::vector<std::string> FunctionNames();

// Each of these returns the part of the table that one file in functions/ defines.
Functions ArithmeticFunctions();
Functions BinaryFunctions();
Functions ComparisonFunctions();
Functions ConditionalFunctions();
Functions DateFieldFunctions();
Functions DateShiftFunctions();
Functions DateTextFunctions();
Functions MathFunctions();
Functions NestedFunctions();
Functions PatternFunctions();
Functions TextFunctions();

}  // namespace tieout::expr
