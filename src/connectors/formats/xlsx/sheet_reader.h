#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/context.h"
#include "connectors/formats/xlsx/package.h"
#include "connectors/formats/xlsx/shared_strings.h"
#include "connectors/formats/xlsx/stored_values.h"
#include "connectors/formats/xlsx/workbook.h"

namespace tieout {

struct SheetCell {
  /// The column's index, where A is 0.
  size_t column = 0;
  SheetValue value;
};

struct SheetRow {
  /// The row's number as a spreadsheet shows it, counted from 1.
  uint64_t number = 0;
  /// The cells that hold a value, from left to right.
  std::vector<SheetCell> cells;
  size_t formulas = 0;
};

/// Returns a cell's name, such as `B7`.
std::string CellName(size_t column, uint64_t row);

/// Reads the rows of a workbook's sheets. The package and the workbook must outlive it.
class SheetReader {
 public:
  SheetReader(const Package& package, const Workbook& workbook, Context& context);

  /// Calls `take_row` for each row that has a value, in order. Then calls `take_merged` with the last row of each range
  /// of merged cells.
  void Read(const Sheet& sheet, const std::function<void(SheetRow)>& take_row,
            const std::function<void(uint64_t)>& take_merged) const;

 private:
  class Handler;

  const Package* package_;
  const Workbook* workbook_;
  std::vector<CellKind> styles_;
  SharedStrings strings_;
};

}  // namespace tieout
