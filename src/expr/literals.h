#pragma once

#include <optional>

#include "expr/lexer.h"
#include "expr/syntax.h"

namespace tieout::expr {

/// Parses a literal, or returns nothing if the next tokens are not one.
std::optional<Syntax> ParseLiteral(Lexer& lexer);
Syntax TextLiteral(std::string text, size_t offset);

Type ParseType(Lexer& lexer);
/// Returns the type that a name without parameters stands for, as in `int(x)`.
std::optional<Type> TypeNamed(std::string_view name);

}  // namespace tieout::expr
