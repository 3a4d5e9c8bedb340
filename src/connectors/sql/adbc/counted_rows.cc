#include "connectors/sql/adbc/counted_rows.h"

#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>

#include <utility>

#include "base/error.h"

namespace tieout {

std::shared_ptr<arrow::RecordBatch> CountedRows::Next() {
  std::shared_ptr<arrow::RecordBatch> batch = rest_ ? std::exchange(rest_, nullptr) : connection_->Next();
  if (!batch) {
    RequireAllRows();
    return nullptr;
  }
  const std::shared_ptr<arrow::Array> last = batch->num_columns() > 0 ? batch->columns().back() : nullptr;
  if (!last || last->type_id() != arrow::Type::INT64)
    Fail("{}: the count of the rows did not come as a 64-bit integer; check the driver", connection_->name());
  // A second count can only be padding, so it is taken for a row, and the total shows it.
  if (!count_ && last->null_count() < last->length()) {
    int64_t row = 0;
    while (last->IsNull(row)) ++row;
    count_ = static_cast<const arrow::Int64Array&>(*last).Value(row);
    rest_ = batch->Slice(row + 1);
    batch = batch->Slice(0, row);
  }
  rows_ += batch->num_rows();
  return batch;
}

void CountedRows::RequireAllRows() const {
  if (count_ == rows_) return;
  if (!count_ || rows_ < *count_) connection_->FailBrokenOff(rows_, count_);
  const bool may_pad = connection_->dialect() == SqlDialect::kDatabricks;
  Fail("{}: the driver gave {} rows, but the database counted {}; {}", connection_->name(), rows_, *count_,
       may_pad ? "it may have padded them, so add useCloudFetch=false to the URL" : "run the comparison again");
}

}  // namespace tieout
