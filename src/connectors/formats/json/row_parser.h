#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "connectors/formats/json/flat_row.h"

namespace tieout {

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
  /// The rows must outlive the parser.
  std::span<const JsonMember> ParseUtf8(std::string_view row);
  /// Returns true if `ParseUtf8` saw that the last row had the same names as the one before.
  bool repeats_names() const { return flat_.repeats_names(); }

 private:
  class Walk;
  std::unique_ptr<Walk> walk_;
  FlatRowParser flat_;
};

/// Returns whether the text, without quotes around it, would be read as a JSON value.
bool ReadsAsJson(std::string_view text);

}  // namespace tieout
