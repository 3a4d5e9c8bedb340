#pragma once

#include <vector>

#include "expr/call.h"
#include "expr/syntax.h"

namespace tieout::expr {

/// Turns syntax into nodes that can be evaluated: it resolves names, assigns types and folds constants.
NodePtr Bind(const Syntax& syntax, const std::vector<Field>& fields, Binding binding);

struct Function;

/// Returns the function that a call names, or null if it names a type to cast to. Throws a `Fault` if there is no such
/// function, or if it takes another number of arguments.
const Function* FunctionOf(const Syntax& call);

}  // namespace tieout::expr
