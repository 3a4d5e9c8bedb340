#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "connectors/formats/csv/csv_file.h"
#include "tieout/note.h"
#include "tieout/read_options.h"

namespace tieout {

struct CsvHeader {
  /// Every row must have this many fields.
  size_t width = 0;
  /// These are the names of the table's columns and their places in a row. Fields with no name and no value are left
  /// out.
  std::vector<std::string> names;
  std::vector<int> places;
  uint64_t first_row = 0;
  std::vector<Note> notes;

  static CsvHeader Read(const CsvFile& file, uint64_t offset, const ReadOptions& options, Context& context);
};

}  // namespace tieout
