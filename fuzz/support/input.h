#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tieout::fuzz {

// These functions remove bytes from the front of an input and return them. If it runs out, they return what is left.

inline std::string_view TakeBytes(std::string_view& input, size_t count) {
  const std::string_view taken = input.substr(0, count);
  input.remove_prefix(taken.size());
  return taken;
}

inline uint8_t TakeByte(std::string_view& input) { return input.empty() ? 0 : TakeBytes(input, 1)[0]; }

/// Takes the bytes before `mark`, and drops the mark itself.
inline std::string_view TakeUntil(std::string_view& input, char mark) {
  const std::string_view taken = TakeBytes(input, input.find(mark));
  TakeByte(input);
  return taken;
}

/// Takes the next file from an input that holds several, separated by form feeds.
inline std::string_view TakeFile(std::string_view& input) { return TakeUntil(input, '\f'); }

}  // namespace tieout::fuzz
