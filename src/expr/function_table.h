#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/call.h"

namespace tieout::expr {

/// A function or an operator.
struct Function {
  static constexpr size_t kAny = SIZE_MAX;

  /// Separated by commas.
  std::string_view names;
  size_t least_arguments;
  size_t most_arguments;
  std::function<NodePtr(Call&)> bind;
  /// Whether a row may leave some arguments unevaluated.
  bool branches = false;
};

using Functions = std::vector<Function>;

/// A function whose types never vary, and which is NULL if an argument is. The last parameters may be optional.
Function Plain(std::string_view names, std::vector<Type> parameters, Type result, Kernel kernel, size_t optional = 0);

/// By a name in lower case. Null if there is none.
const Function* FindFunction(std::string_view name);
/// Of those that are called by name.
std::vector<std::string> FunctionNames();

// The table's parts, one for each file in functions/.
Functions ArithmeticFunctions();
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
