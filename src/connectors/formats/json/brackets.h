#pragma once

#include <cstddef>
#include <string_view>

namespace tieout {

inline constexpr std::string_view kJsonSpace = " \t\r\n";

/// Finds the brackets that are not in strings, in text that may come in pieces. That is all it takes to see where
/// a row ends, and simdjson can only be given whole rows.
class BracketFinder {
 public:
  /// The place of the next one at or after `from`, or of a line break in a string; else the size of the text.
  size_t Next(std::string_view text, size_t from);

 private:
  bool in_string_ = false;
  /// The last piece ended with a backslash.
  bool is_escaped_ = false;
};

/// The size of the object with which the text begins, or 0 if it goes on beyond. May throw a `JsonFault`.
size_t MeasureObject(std::string_view text);

}  // namespace tieout
