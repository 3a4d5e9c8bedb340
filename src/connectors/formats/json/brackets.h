#pragma once

#include <cstddef>
#include <string_view>

namespace tieout {

inline constexpr std::string_view kJsonSpace = " \t\r\n";

/// Finds the brackets outside strings, in text that may arrive in pieces. That is enough to find where a row ends,
/// which is needed because simdjson accepts only whole rows.
class BracketFinder {
 public:
  /// Returns the offset of the next bracket, or line break inside a string, at or after `from`. Returns the size of the
  /// text if there is none.
  size_t Next(std::string_view text, size_t from);

 private:
  bool in_string_ = false;
  /// Whether the previous piece ended with a backslash.
  bool is_escaped_ = false;
};

/// Returns the size of the object at the start of `text`, or 0 if it does not end there. May throw a `JsonFault`.
size_t MeasureObject(std::string_view text);

}  // namespace tieout
