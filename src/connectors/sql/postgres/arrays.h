#pragma once

#include <string>
#include <string_view>

#include "connectors/sql/postgres/wire.h"

namespace tieout::postgres {

/// Appends an array as JSON, because its type does not say how many dimensions a value has. An array whose indexes do
/// not start at 1 is prefixed with its bounds, as in `[0:1]=[7, 8]`, so it equals only one with the same bounds.
void AppendArrayAsJson(Wire item, std::string_view cell, std::string& to);

/// Appends a `bytea[]` as a nested cell, because JSON cannot hold bytes. Returns false unless the array has one
/// dimension that starts at 1.
bool AppendListOfBytes(std::string_view cell, std::string& to);

}  // namespace tieout::postgres
