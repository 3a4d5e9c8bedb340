#pragma once

#include <optional>

#include "connectors/multi_file/conversion.h"

namespace tieout {

/// Returns the conversion of a variant, shredded or not, to JSON text. `stored` is the struct that holds it in a file.
/// Returns nothing if that is not how a variant is stored.
std::optional<Conversion> ConvertVariant(const Type& stored);

}  // namespace tieout
