#pragma once

#include <string_view>

#include "expr/syntax.h"

namespace tieout::expr {

Syntax Parse(std::string_view expression);

}  // namespace tieout::expr
