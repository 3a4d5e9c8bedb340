#pragma once

#include <cstddef>
#include <optional>

#include "expr/node.h"

namespace tieout::expr {

// These nodes short-circuit: they evaluate an operand only for the rows that earlier operands left undecided.

NodePtr MakeAnd(Nodes operands, size_t offset);
NodePtr MakeOr(Nodes operands, size_t offset);
NodePtr MakeNot(NodePtr operand, size_t offset);
/// Returns a node that evaluates `test`, but takes its conditions from `plainer`, which must select the same rows.
NodePtr MakeRestated(const NodePtr& test, NodePtr plainer);

/// Makes a CASE. `parts` alternates conditions and results, and ends with the ELSE result. All results have one type.
NodePtr MakeCase(const Nodes& parts, std::optional<Type> inferred, size_t offset);
NodePtr MakeCoalesce(const Nodes& choices, std::optional<Type> inferred, size_t offset);

}  // namespace tieout::expr
