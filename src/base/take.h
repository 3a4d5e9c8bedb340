#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/text.h"

namespace tieout {

// Each of these parsing functions removes what it names from the start of the text, or leaves the text unchanged if
// that is not there.

inline bool TakePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline std::optional<int64_t> TakeNumber(std::string_view& text, size_t least_digits, size_t most_digits) {
  int64_t number = 0;
  size_t count = 0;
  for (; count < std::min(most_digits, text.size()) && IsDigit(text[count]); ++count)
    number = number * 10 + (text[count] - '0');
  if (count < least_digits) return std::nullopt;
  text.remove_prefix(count);
  return number;
}

}  // namespace tieout
