#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <memory>
#include <optional>

#include "connectors/sql/adbc/driver.h"

namespace tieout {

/// Reads the result of `Selection::CountedSql` without the row that holds the count.
class CountedRows {
 public:
  explicit CountedRows(DriverConnection& connection) : connection_(&connection) {}

  /// Returns the next batch, or null after the last. Throws if the rows were not as many as the count.
  std::shared_ptr<arrow::RecordBatch> Next();

 private:
  void RequireAllRows() const;

  DriverConnection* connection_;
  /// Holds the part of a batch that follows the count.
  std::shared_ptr<arrow::RecordBatch> rest_;
  std::optional<int64_t> count_;
  int64_t rows_ = 0;
};

}  // namespace tieout
