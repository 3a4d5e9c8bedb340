#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace tieout {

/// Describes a deletion vector, which Delta and Iceberg store alike.
struct DeletionBitmap {
  /// Says in messages where the vector is.
  std::string place;
  uint64_t file_rows = 0;
  uint64_t deleted_rows = 0;

  /// Returns a flag for each row of the data file, which is true if the row is deleted.
  std::vector<bool> Decode(std::string_view bytes) const;
  /// Does the same for a bitmap of `size` bytes that lies between its size, at `offset`, and its checksum.
  std::vector<bool> ReadFrom(const File& file, uint64_t offset, uint64_t size) const;
  /// Throws an error that calls the vector damaged, unless the condition holds.
  void Expect(bool holds, std::string_view otherwise) const;
};

}  // namespace tieout
