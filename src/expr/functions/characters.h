#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tieout::expr {

// Spark counts in code points. A stray continuation byte goes with the character before it.

constexpr bool BeginsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

inline int64_t CountCharacters(std::string_view text) { return std::ranges::count_if(text, BeginsCharacter); }

/// Returns the size in bytes of the first `count` characters, or of the whole text if it has fewer.
inline size_t BytesIn(std::string_view text, int64_t count) {
  size_t at = 0;
  for (; count > 0 && at < text.size(); --count) {
    for (++at; at < text.size() && !BeginsCharacter(text[at]);) ++at;
  }
  return at;
}

}  // namespace tieout::expr
