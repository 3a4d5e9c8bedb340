#pragma once

#include <cstddef>
#include <string_view>

namespace tieout::postgres {

// These functions convert binary values to text, for the types whose NaN, infinities or range fit no fixed-width
// storage. Each returns the end of what it wrote. The buffer needs `NumericRoom` bytes for a numeric, and
// `kTimeTextRoom` for the others.

size_t NumericRoom(std::string_view cell);
char* SpellNumeric(std::string_view cell, char* to);
char* SpellDate(std::string_view cell, char* to);
char* SpellTimestamp(std::string_view cell, bool zoned, char* to);
char* SpellInterval(std::string_view cell, char* to);

inline std::string_view WithoutPadding(std::string_view text) { return text.substr(0, text.find_last_not_of(' ') + 1); }

}  // namespace tieout::postgres
