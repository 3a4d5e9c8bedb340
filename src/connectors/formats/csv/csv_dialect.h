#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/file.h"
#include "tieout/note.h"
#include "tieout/read_options.h"

namespace tieout {

/// What the first bytes of a CSV file and the options say of it.
struct CsvDialect {
  char separator = ',';
  /// Of the header, or of the first row if there is none.
  uint64_t offset = 0;
  std::vector<Note> notes;

  /// `usual_separator` is what the file's name suggests.
  static CsvDialect Detect(const File& file, const ReadOptions& options, char usual_separator);
};

std::string DescribeSeparator(char separator);

}  // namespace tieout
