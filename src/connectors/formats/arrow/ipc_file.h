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

/// A file in either of Arrow's IPC formats. Any thread may use it. Every batch is validated before it is given out,
/// and damage is an `Error`.
class IpcFile {
 public:
  explicit IpcFile(std::shared_ptr<const File> file);

  const File& file() const { return *file_; }
  const arrow::Schema& schema() const { return *schema_; }

  /// The rows of each batch, if the batches can be read one by one, cheaply and in about so much memory.
  std::optional<std::vector<uint32_t>> SmallBatches(uint64_t memory) const;
  /// Only a file that has `SmallBatches` can be read from another than the first.
  RecordBatches Read(const std::vector<int>& columns, size_t first_batch = 0) const;

 private:
  RecordBatches ReadStream(const std::vector<int>& columns) const;
  RecordBatches ReadByFooter(const std::vector<int>& columns, size_t first_batch) const;

  std::shared_ptr<const File> file_;
  bool has_footer_;
  std::shared_ptr<arrow::Schema> schema_;
};

}  // namespace tieout
