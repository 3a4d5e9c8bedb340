#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "connectors/formats/json/json_member.h"

namespace tieout {

/// Parses the usual row, several times as fast as simdjson can when it is given one row at a time. Such a row is an
/// object on one line, without nested values, escapes or exponents.
class FlatRowParser {
 public:
  /// Returns the size of the object at the start of `text`, or 0 if it is not such a row. The text must lie in a
  /// `Buffer` that outlives the parser. It is not checked to be UTF-8.
  size_t Parse(std::string_view text);

  std::span<const JsonMember> members() const { return members_; }
  /// Returns whether the last row had the same names as the one before. Their views and places are then of that row.
  bool repeats_names() const { return repeats_names_; }

 private:
  // Both return the row's closing brace, or null.
  const char* TakeValuesUnderSameNames(const char* at, const char* end);
  const char* TakeMembers(const char* at);

  std::vector<JsonMember> members_;
  /// Holds the text before each member's value, back to the value before. It is empty after a row that was refused.
  std::vector<std::string_view> leads_;
  bool repeats_names_ = false;
};

}  // namespace tieout
