#pragma once

#include <vector>

#include "expr/call.h"
#include "expr/syntax.h"

namespace tieout::expr {

/// Looks up the names, settles every type and works out what is constant.
NodePtr Bind(const Syntax& syntax, const std::vector<Field>& fields, Binding binding);

}  // namespace tieout::expr
