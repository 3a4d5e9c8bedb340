#pragma once

#include <string>
#include <vector>

#include "base/message.h"

namespace tieout {

// These functions look at an expression without a table. Those with an `option` name it in an error.

/// Checks the expression's syntax, and that its functions exist and get the right number of arguments.
void CheckExpression(const Message& option, const std::string& text, bool allows_aggregates);

/// Returns the names of the columns that the expression reads.
std::vector<std::string> ColumnsNamedIn(const Message& option, const std::string& text);

/// Returns whether text is an expression, and more than the name of a column.
bool IsExpression(const std::string& text);

}  // namespace tieout
