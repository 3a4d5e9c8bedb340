#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/context.h"
#include "base/file.h"
#include "tieout/table.h"

namespace tieout {

/// Stores the record batches of a `Frame`, each in its producer's memory or in a temporary file. One thread at a time
/// may add batches, and afterwards any thread may read them. Arrow's errors are thrown as `ArrowFailure`.
class FrameRows {
 public:
  /// Without a context, all batches stay in memory.
  FrameRows(std::shared_ptr<arrow::Schema> schema, const Context* context);

  void Add(std::shared_ptr<arrow::RecordBatch> batch);

  const std::shared_ptr<arrow::Schema>& schema() const { return schema_; }
  uint64_t rows() const { return rows_; }
  size_t batch_count() const { return batches_.size(); }
  uint64_t RowsIn(size_t batch) const { return batches_[batch].rows; }
  bool IsResident(size_t batch) const { return batches_[batch].resident != nullptr; }
  std::shared_ptr<arrow::RecordBatch> Load(size_t batch) const;

 private:
  struct Stored {
    uint64_t rows = 0;
    std::shared_ptr<arrow::RecordBatch> resident = nullptr;
    uint64_t offset = 0;
    uint64_t size = 0;
  };

  std::shared_ptr<arrow::Schema> schema_;
  uint64_t room_;
  std::string temp_directory_;
  std::unique_ptr<TempFile> file_;
  std::vector<Stored> batches_;
  uint64_t rows_ = 0;
};

}  // namespace tieout
