#pragma once

#include <cstddef>
#include <optional>

#include "expr/node.h"

namespace tieout::expr {

// The nodes that evaluate an operand only for the rows that earlier ones left open.

NodePtr MakeAnd(Nodes operands, size_t offset);
NodePtr MakeOr(Nodes operands, size_t offset);
NodePtr MakeNot(NodePtr operand, size_t offset);

/// From conditions and their results in turn, and then the result for all other rows. The results have one type.
NodePtr MakeCase(const Nodes& parts, std::optional<Type> inferred, size_t offset);
NodePtr MakeCoalesce(const Nodes& choices, std::optional<Type> inferred, size_t offset);

}  // namespace tieout::expr
