#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "expr/scalar.h"
#include "values/column.h"
#include "values/type.h"

namespace tieout::expr {

// Between the cells of a column and the scalars of an expression.

using ScalarReader = Scalar (*)(const Type& stored, std::string_view cell);

/// What reads a cell that is not NULL as a value of `SqlTypeOf(stored)`. The value may view the cell.
ScalarReader ReaderOf(const Type& stored);
/// For a child of a nested cell. The value views nothing.
Scalar ReadChild(const Type& stored, std::optional<std::string_view> cell);

/// A nameless field for values of the type. What has no fixed scale is kept as the text of an untyped file is.
Field FieldFor(const Type& type);
/// The values as a column of `FieldFor(type)`.
Column StoreScalars(const Type& type, const Scalars& values);

}  // namespace tieout::expr
