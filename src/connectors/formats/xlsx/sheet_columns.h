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

// A sheet records which cells are numbers and dates, and the notation of its text cells must not affect those. So each
// cell in the spool is followed by its `CellKind`.

struct SheetColumn {
  std::string name;
  /// The column's index in the spool.
  int spooled = 0;
  /// Counts the cells of each `CellKind`.
  std::array<uint64_t, 8> cells = {};
  /// The most decimal places that any of its numbers has, up to `kMostStoredPlaces`.
  int32_t places = 0;

  uint64_t count(CellKind kind) const { return cells[static_cast<size_t>(kind)]; }
};

/// Returns the columns as untyped text fields. A column's notation is inferred from its text cells alone.
std::vector<Field> InferSheetFields(Source& spooled, const std::vector<SheetColumn>& columns,
                                    const ReadOptions& options, Context& context);

/// Removes the `CellKind` from each cell of a spooled column. A number or date that the field's notation would misread
/// is rewritten: for example, 1.234 becomes 1.2340 in a column whose text has decimal commas.
void DropKinds(Column& column, const Field& field);

}  // namespace tieout
