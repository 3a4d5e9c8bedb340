#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "connectors/formats/xlsx/number_formats.h"

namespace tieout {

/// A value in the plain way that `ParseAs` reads.
struct SheetValue {
  CellKind kind = CellKind::kText;
  std::string text;
};

/// A stored number, under a format that shows it as `shown`. Nothing for text that is no number.
///
/// A time is a count of days in a double, which is coarser than a microsecond today. It becomes the whole second that
/// the stored digits may stand for, else such a millisecond, microsecond or nanosecond. A format never hides a part:
/// a date with a fraction is a timestamp.
std::optional<SheetValue> ReadStoredNumber(std::string_view stored, CellKind shown, bool counts_from_1904);

/// A cell that is stored in ISO 8601.
SheetValue ReadStoredDate(std::string_view stored, CellKind shown);

}  // namespace tieout
