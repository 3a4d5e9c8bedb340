#pragma once

#include <arrow/type_fwd.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/file.h"
#include "connectors/formats/arrow/arrow_table.h"

namespace tieout {

/// Reads a file in either of Arrow's IPC formats. It is thread-safe. Every batch is validated before it is returned,
/// and a damaged file throws `Error`.
class IpcFile {
 public:
  explicit IpcFile(std::shared_ptr<const File> file);

  const File& file() const { return *file_; }
  const arrow::Schema& schema() const { return *schema_; }

  /// Returns each batch's row count, if the batches can be read individually, cheaply and in about `memory` bytes.
  std::optional<std::vector<uint32_t>> SmallBatches(uint64_t memory) const;
  /// Reads the batches from `first_batch` on, which must be 0 unless `SmallBatches` returned a list.
  RecordBatches Read(const std::vector<int>& columns, size_t first_batch = 0) const;

 private:
  RecordBatches ReadStream(const std::vector<int>& columns) const;
  RecordBatches ReadByFooter(const std::vector<int>& columns, size_t first_batch) const;

  std::shared_ptr<const File> file_;
  bool has_footer_;
  std::shared_ptr<arrow::Schema> schema_;
};

}  // namespace tieout
