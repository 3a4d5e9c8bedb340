#pragma once

#include <vector>

#include "sources/source.h"

namespace tieout {

/// For each column of a source of text: the type that most of its first non-empty cells have, else text;
/// the null type if it has none.
std::vector<Type> InferTypes(Source& source);

}  // namespace tieout
