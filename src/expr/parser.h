#pragma once

#include <string_view>

#include "expr/syntax.h"

namespace tieout::expr {

/// Parses a Spark SQL expression. Throws a `Fault` if it is malformed.
Syntax Parse(std::string_view expression);

}  // namespace tieout::expr
