#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "connectors/formats/xlsx/number_formats.h"

namespace tieout {

/// Holds a cell's value, as text in the plain notation that `ParseAs` reads.
struct SheetValue {
  CellKind kind = CellKind::kText;
  std::string text;
};

/// Reads a stored number whose format displays it as `shown`. Returns nullopt if the text is not a number.
///
/// A time is stored as a count of days in a double, which is coarser than a microsecond for present-day dates. It is
/// rounded to the coarsest of a second, millisecond, microsecond or nanosecond that fits the stored digits. A format
/// never hides part of a value: a date with a fraction becomes a timestamp.
std::optional<SheetValue> ReadStoredNumber(std::string_view stored, CellKind shown, bool counts_from_1904);

/// Reads a cell that is stored in ISO 8601.
SheetValue ReadStoredDate(std::string_view stored, CellKind shown);

}  // namespace tieout
