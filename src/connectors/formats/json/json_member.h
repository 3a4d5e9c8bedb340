#pragma once

#include <cstdint>
#include <string_view>

namespace tieout {

enum class JsonKind : uint8_t { kNull, kString, kNumber, kBoolean, kNested };

struct JsonMember {
  std::string_view name;
  JsonKind kind = JsonKind::kNull;
  /// For a number, this is the scale that a column needs to store it; see `PlacesToStore`.
  int32_t places = 0;
  /// A string is unquoted and unescaped. Any other value is as written, without the spaces between its tokens.
  std::string_view text;
  /// Points to the member's name in the row.
  const char* place = nullptr;
};

}  // namespace tieout
