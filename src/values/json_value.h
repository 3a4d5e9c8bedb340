#pragma once

#include <optional>
#include <string_view>

#include "values/value.h"

namespace tieout {

/// Numbers keep all their digits. Nothing for text that is not JSON or nests deeper than 256 levels.
std::optional<Value> ParseJson(std::string_view text);

}  // namespace tieout
