#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/storage/storage.h"

namespace tieout {

/// Locates the bitmap of the rows that were deleted from a data file but are still stored in it.
struct DeletionVector {
  /// Holds an inline bitmap, encoded in Z85. It is empty if the bitmap is in the file at `path`.
  std::string text = {};
  std::string path = {};
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t rows = 0;
};

/// Returns the path of a deletion vector's file, relative to the table. `written` is what the log gives: an optional
/// folder name, followed by a UUID in Z85.
std::string DeletionVectorFileName(std::string_view written, const std::string& table);

/// Returns a flag for each row of the data file, which is true if the row is deleted.
std::vector<bool> ReadDeletedRows(const DeletionVector& vector, const std::string& data_file, uint64_t file_rows,
                                  Storage& storage);

}  // namespace tieout
