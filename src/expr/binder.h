#pragma once

#include <vector>

#include "expr/call.h"
#include "expr/syntax.h"

namespace tieout::expr {

/// Turns syntax into nodes that can be evaluated: it resolves names, assigns types and folds constants.
NodePtr Bind(const Syntax& syntax, const std::vector<Field>& fields, Binding binding);

}  // namespace tieout::expr
