#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace tieout {

enum class JsonKind : uint8_t { kNull, kString, kNumber, kBoolean, kNested };

struct JsonMember {
  std::string_view name;
  JsonKind kind = JsonKind::kNull;
  /// A string is unquoted and unescaped. Any other value is as written, without the spaces between its tokens.
  std::string_view text;
  /// Points to the member's name in the row.
  const char* place = nullptr;
};

/// Splits a row into its members and validates all of it. Python's `NaN`, `Infinity` and `-Infinity` count as numbers.
/// It is not thread-safe.
class RowParser {
 public:
  RowParser();
  RowParser(const RowParser&) = delete;
  RowParser& operator=(const RowParser&) = delete;
  ~RowParser();

  /// Returns the row's members. The row must be in a `Buffer`, and `MeasureObject` must have accepted it. Text that
  /// does not point into the row is valid until the next call. May throw a `JsonFault`.
  std::span<const JsonMember> Parse(std::string_view row);
  /// Does the same more quickly for any line that is known to be UTF-8. It also throws if that is not exactly one row.
  std::span<const JsonMember> ParseUtf8(std::string_view row);

 private:
  class Walk;
  std::unique_ptr<Walk> walk_;
  std::vector<JsonMember> flat_members_;
};

/// Returns whether the text, without quotes around it, would be read as a JSON value.
bool ReadsAsJson(std::string_view text);

}  // namespace tieout
