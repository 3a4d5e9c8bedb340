#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/storage/storage.h"

namespace tieout {

/// Where to find the rows that were deleted from a data file, though it still holds them.
struct DeletionVector {
  /// The bitmap in Z85, unless it is in the file at `path`.
  std::string text = {};
  std::string path = {};
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t rows = 0;
};

/// The path within the table for a folder's name and a UUID in Z85, as the log gives them.
std::string DeletionVectorFileName(std::string_view written, const std::string& table);

/// For each row of the data file, whether it is deleted.
std::vector<bool> ReadDeletedRows(const DeletionVector& vector, const std::string& data_file, uint64_t file_rows,
                                  Storage& storage);

}  // namespace tieout
