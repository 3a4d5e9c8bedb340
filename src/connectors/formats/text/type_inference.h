#pragma once

#include <vector>

#include "base/context.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Says what the given columns of text hold, in the `inferred` and `notation` of their `fields`, which are the source's
/// own. A column has the type of most of its first non-empty cells, else text, or the null type if it has none.
void InferTypes(Source& source, const std::vector<int>& columns, const ReadOptions& options, Context& context,
                std::vector<Field>& fields);

}  // namespace tieout
