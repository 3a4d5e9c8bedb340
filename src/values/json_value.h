#pragma once

#include <optional>
#include <string_view>

#include "values/value.h"

namespace tieout {

/// Parses JSON, keeping all digits of its numbers. Returns nothing if the text is not JSON or nests over 256 levels.
std::optional<Value> ParseJson(std::string_view text);

/// Returns the number or text that an object of MongoDB's Extended JSON stands for, if it is `$oid`, `$date` or
/// `$number…`.
std::optional<Value> MongoValue(const Value& json);

}  // namespace tieout
