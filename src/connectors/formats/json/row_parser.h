#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace tieout {

enum class JsonKind : uint8_t { kNull, kString, kNumber, kBoolean, kNested };

struct JsonMember {
  std::string_view name;
  JsonKind kind = JsonKind::kNull;
  /// A string without its quotes and escapes. All else is as written, less the spaces between its parts.
  std::string_view text;
  /// Where the name stands in the row.
  const char* place = nullptr;
};

/// Splits a row into its members and checks all of it. Python's `NaN`, `Infinity` and `-Infinity` are numbers.
/// For one thread.
class RowParser {
 public:
  RowParser();
  RowParser(const RowParser&) = delete;
  RowParser& operator=(const RowParser&) = delete;
  ~RowParser();

  /// The row lies in a `Buffer`, and `MeasureObject` has passed it. Text that is not a part of it lasts until the next
  /// call. May throw a `JsonFault`.
  std::span<const JsonMember> Parse(std::string_view row);

 private:
  class Walk;
  std::unique_ptr<Walk> walk_;
};

/// Whether text without quotes around it would be taken for some JSON value.
bool ReadsAsJson(std::string_view text);

}  // namespace tieout
