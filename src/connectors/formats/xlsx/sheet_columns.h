#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/context.h"
#include "connectors/formats/xlsx/number_formats.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

// A sheet knows which of its cells are numbers and dates. How its text writes those has no bearing on them, so in the
// spool each cell is followed by its `CellKind`.

struct SheetColumn {
  std::string name;
  /// Its number in the spool.
  int spooled = 0;
  /// By `CellKind`.
  std::array<uint64_t, 8> cells = {};
  /// The most digits after the point of a number, up to a few.
  int32_t places = 0;

  uint64_t count(CellKind kind) const { return cells[static_cast<size_t>(kind)]; }
};

/// Untyped text columns. A column's notation is that of its text cells alone.
std::vector<Field> InferSheetFields(Source& spooled, const std::vector<SheetColumn>& columns,
                                    const ReadOptions& options, Context& context);

/// Drops the kinds from a column of the spool. A number or date that the field's notation would misread is spelled
/// so that it cannot: 1.234 is 1.2340 beside text with decimal commas.
void DropKinds(Column& column, const Field& field);

}  // namespace tieout
