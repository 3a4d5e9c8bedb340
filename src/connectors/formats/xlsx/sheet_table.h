#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "connectors/formats/xlsx/sheet_columns.h"
#include "connectors/formats/xlsx/sheet_reader.h"
#include "source/spool.h"
#include "tieout/note.h"
#include "tieout/read_options.h"

namespace tieout {

/// Finds the table among a sheet's rows, and writes it to a spool as sheet_columns.h says.
class SheetTable {
 public:
  /// `name` is that of the file and the sheet. The options must outlive the table.
  SheetTable(std::string name, const ReadOptions& options, Spool& spool)
      : name_(std::move(name)), options_(&options), writer_(spool, 0, {}) {}

  void Add(SheetRow row);
  /// Records a range of merged cells. Call it after all rows have been added.
  void AddMerged(uint64_t last_row);
  /// Returns whether no row so far has had a value, in which case nothing has been written.
  bool is_blank() const { return is_blank_; }

  /// Returns the columns from left to right.
  std::vector<SheetColumn> Finish(std::vector<Note>& notes);
  /// Returns the number of formulas in the table's rows.
  uint64_t formulas() const { return formulas_; }

 private:
  size_t FindHeader() const;
  void Start();
  void Drain();
  void Write(const SheetRow& row);
  void RefuseUncalculated(const SheetRow& row) const;
  SheetColumn& ColumnAt(size_t column);
  std::vector<SheetColumn> NameColumns(std::vector<Note>& notes);

  std::string name_;
  const ReadOptions* options_;
  SpoolWriter writer_;
  bool is_blank_ = true;
  bool has_started_ = false;
  /// Buffers the first rows until the header is known, and after that the rows that may turn out to be the last.
  std::deque<SheetRow> waiting_;
  /// The columns are keyed by their index in the sheet.
  std::map<size_t, SheetColumn> columns_;
  /// The number of rows above the header, or above the data if there is no header.
  uint64_t rows_above_ = 0;
  /// These are the numbers of the row before the data and of the last row written.
  uint64_t top_ = 0;
  uint64_t last_row_ = 0;
  bool has_one_column_ = false;
  uint64_t blank_rows_ = 0;
  uint64_t merged_ = 0;
  uint64_t formulas_ = 0;
  /// Holds the values of the row that is being written, indexed by spooled column.
  std::vector<const SheetValue*> values_;
};

}  // namespace tieout
