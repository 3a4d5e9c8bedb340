#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/note.h"
#include "sources/csv/csv_file.h"
#include "sources/read_options.h"

namespace tieout {

struct CsvHeader {
  std::vector<std::string> names;
  uint64_t offset = 0;
  uint64_t first_row = 0;
  std::vector<Note> notes;
};

/// Settles the file's separator, and reads its header. `usual_separator` is what the file's name suggests.
CsvHeader ReadCsvHeader(CsvFile& file, const ReadOptions& options, char usual_separator);

std::string DescribeSeparator(char separator);

}  // namespace tieout
