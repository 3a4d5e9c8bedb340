#pragma once

#include <optional>
#include <string_view>

#include "values/type.h"
#include "values/value.h"

namespace tieout {

// In a mixed column, each cell may be a number, text or bytes, as SQLite allows. Like JSON it is stored as text and
// compared by meaning: a number is its digits, bytes are as `PrintBytes` writes them, and the rest is text.

Type MixedType();
bool IsMixed(const Type& type);
/// Parses a mixed cell as a number or bytes. Returns nothing if it is ordinary text.
std::optional<Value> ParseMixed(std::string_view text);

}  // namespace tieout
