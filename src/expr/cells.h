#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "expr/scalar.h"
#include "values/column.h"
#include "values/type.h"

namespace tieout::expr {

// These functions convert between the cells of a column and the scalars of an expression.

using ScalarReader = Scalar (*)(const Type& stored, std::string_view cell);

/// Returns a function that reads a non-NULL cell as a value of `SqlTypeOf(stored)`. The value may view the cell.
ScalarReader ReaderOf(const Type& stored);
/// Reads a child of a nested cell. The value owns its bytes.
Scalar ReadChild(const Type& stored, std::optional<std::string_view> cell);

/// Returns a nameless field for values of the type. A type with no fixed scale is stored as untyped text.
Field FieldFor(const Type& type);
/// Stores the values in a column of `FieldFor(type)`.
Column StoreScalars(const Type& type, const Scalars& values);

}  // namespace tieout::expr
