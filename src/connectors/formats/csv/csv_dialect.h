#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/file.h"
#include "connectors/formats/csv/dialects.h"
#include "tieout/note.h"
#include "tieout/read_options.h"

namespace tieout {

/// Holds a CSV file's conventions and the start of its table, as found from its first bytes and the options.
struct CsvDialect {
  CsvConventions conventions;
  /// This is the offset of the header, or of the first row if there is no header.
  uint64_t offset = 0;
  std::vector<Note> notes;

  /// Finds the header of a file, and its separator unless `is_separator_known`.
  static CsvDialect Detect(const File& file, const ReadOptions& options, CsvConventions conventions,
                           bool is_separator_known);
};

std::string DescribeSeparator(char separator);

}  // namespace tieout
