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
  /// After all rows.
  void AddMerged(uint64_t last_row);
  /// Whether no row so far has had a value. Nothing was then written.
  bool is_blank() const { return is_blank_; }

  /// Returns the columns from left to right.
  std::vector<SheetColumn> Finish(std::vector<Note>& notes);
  /// In the rows of the table.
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
  /// The first rows until the header is known, and then those that may turn out to be the last.
  std::deque<SheetRow> waiting_;
  /// By their place in the sheet.
  std::map<size_t, SheetColumn> columns_;
  /// Those above the header, or above the data if there is none.
  uint64_t rows_above_ = 0;
  /// The number of the row before the data, and of the last one written.
  uint64_t top_ = 0;
  uint64_t last_row_ = 0;
  bool has_one_column_ = false;
  uint64_t blank_rows_ = 0;
  uint64_t merged_ = 0;
  uint64_t formulas_ = 0;
  /// By spooled column, for the row that is being written.
  std::vector<const SheetValue*> values_;
};

}  // namespace tieout
