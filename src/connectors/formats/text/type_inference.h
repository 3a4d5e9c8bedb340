#pragma once

#include <vector>

#include "base/context.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Infers the types of the given text columns, and sets `inferred` and `notation` in `fields`, which are the source's
/// own. A column gets the type that most of its first non-empty cells have, or else text. A column with no such cells
/// gets the null type.
void InferTypes(Source& source, const std::vector<int>& columns, const ReadOptions& options, Context& context,
                std::vector<Field>& fields);

}  // namespace tieout
