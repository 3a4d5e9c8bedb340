#pragma once

#include <string>
#include <string_view>

#include "connectors/sql/postgres/wire.h"

namespace tieout::postgres {

/// Appends an array as JSON, since its type says nothing of how many dimensions a value has. One that does not count
/// from 1 begins with its bounds, as in `[0:1]=[7, 8]`, and so equals only its like.
void AppendArrayAsJson(Wire item, std::string_view cell, std::string& to);

/// Appends a `bytea[]`, whose items JSON cannot hold, as a nested cell. False unless it is a plain list.
bool AppendListOfBytes(std::string_view cell, std::string& to);

}  // namespace tieout::postgres
