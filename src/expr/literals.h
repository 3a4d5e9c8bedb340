#pragma once

#include <optional>

#include "expr/lexer.h"
#include "expr/syntax.h"

namespace tieout::expr {

/// The literal that the next tokens are, if they are one.
std::optional<Syntax> ParseLiteral(Lexer& lexer);
Syntax TextLiteral(std::string text, size_t offset);

Type ParseType(Lexer& lexer);
/// The type that a name stands for on its own, as in `int(x)`.
std::optional<Type> TypeNamed(std::string_view name);

}  // namespace tieout::expr
