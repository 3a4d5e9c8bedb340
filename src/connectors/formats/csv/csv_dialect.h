#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/file.h"
#include "tieout/note.h"
#include "tieout/read_options.h"

namespace tieout {

/// Holds a CSV file's separator and the start of its table, as found from its first bytes and the options.
struct CsvDialect {
  char separator = ',';
  /// This is the offset of the header, or of the first row if there is no header.
  uint64_t offset = 0;
  std::vector<Note> notes;

  /// Detects the dialect of a file. `usual_separator` is the one that the file's name suggests.
  static CsvDialect Detect(const File& file, const ReadOptions& options, char usual_separator);
};

std::string DescribeSeparator(char separator);

}  // namespace tieout
