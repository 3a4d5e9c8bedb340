#pragma once

#include <nlohmann/json_fwd.hpp>

#include "checks/keys.h"

namespace tieout {

/// Returns the JSON Schema of a map with these keys.
nlohmann::ordered_json JsonSchemaOf(const Keys& keys);

}  // namespace tieout
