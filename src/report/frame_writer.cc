#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <mutex>
#include <utility>

#include "base/error.h"
#include "connectors/formats/arrow/frame_rows.h"
#include "connectors/formats/arrow/to_arrow.h"
#include "connectors/storage/arrow_status.h"
#include "report/table_writer.h"

namespace tieout {
namespace {

class FrameWriter final : public TableWriter {
 public:
  FrameWriter(std::optional<Frame>& frame, std::vector<Field> fields, const Context& context)
      : frame_(&frame),
        fields_(std::move(fields)),
        rows_(std::make_shared<FrameRows>(SchemaToArrow(fields_), &context)) {}

  void Write(size_t /*worker*/, const Batch& rows) override {
    try {
      arrow::ArrayDataVector arrays;
      for (size_t i = 0; i < fields_.size(); ++i) arrays.push_back(ColumnToArrow(fields_[i].type, rows.columns[i]));
      const std::scoped_lock lock(mutex_);
      rows_->Add(arrow::RecordBatch::Make(rows_->schema(), static_cast<int64_t>(rows.rows), std::move(arrays)));
    } catch (const ArrowFailure& failure) {
      Fail("cannot keep the differing rows: {}; turn keep_rows off", failure.what());
    }
  }

  void Finish() override { frame_->emplace(rows_); }

 private:
  std::optional<Frame>* frame_;
  std::vector<Field> fields_;
  std::shared_ptr<FrameRows> rows_;
  std::mutex mutex_;
};

}  // namespace

std::unique_ptr<TableWriter> MakeFrameWriter(std::optional<Frame>& frame, std::vector<Field> fields,
                                             const Context& context) {
  return std::make_unique<FrameWriter>(frame, std::move(fields), context);
}

}  // namespace tieout
