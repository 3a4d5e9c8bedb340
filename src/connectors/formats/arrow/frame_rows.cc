#include "connectors/formats/arrow/frame_rows.h"

#include <arrow/buffer.h>
#include <arrow/c/bridge.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>

#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/storage/arrow_status.h"
#include "tieout/job.h"

namespace tieout {
namespace {

/// Estimates a batch's memory. A slice counts only its own part of the buffers, if Arrow can work that out.
uint64_t MemoryOf(const arrow::RecordBatch& batch) {
  constexpr int64_t kArrayOverhead = 512;
  const arrow::Result<int64_t> own = arrow::util::ReferencedBufferSize(batch);
  return static_cast<uint64_t>((own.ok() ? *own : arrow::util::TotalBufferSize(batch)) +
                               kArrayOverhead * batch.num_columns());
}

class FrameReader final : public arrow::RecordBatchReader {
 public:
  explicit FrameReader(std::shared_ptr<const FrameRows> rows) : rows_(std::move(rows)) {}

  std::shared_ptr<arrow::Schema> schema() const override { return rows_->schema(); }

  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    try {
      *batch = next_ < rows_->batch_count() ? rows_->Load(next_++) : nullptr;
    } catch (const std::exception& error) {
      return arrow::Status::IOError(Explain(error));
    }
    return arrow::Status::OK();
  }

 private:
  std::shared_ptr<const FrameRows> rows_;
  size_t next_ = 0;
};

/// Reads a stream into a frame. The context, if there is one, limits the memory and can interrupt the read.
Frame ReadFrame(ArrowArrayStream& stream, const Context* context) {
  const auto reader = arrow::ImportRecordBatchReader(&stream);
  if (!reader.ok()) Fail("the Arrow stream is no table: {}", Trim(reader.status().message()));
  const auto rows = std::make_shared<FrameRows>((*reader)->schema(), context);
  try {
    while (std::shared_ptr<arrow::RecordBatch> batch = Unwrap((*reader)->Next())) {
      if (context != nullptr) context->CheckInterrupt();
      rows->Add(std::move(batch));
    }
  } catch (const ArrowFailure& failure) {
    Fail("the Arrow stream failed after {}: {}", Counted(rows->rows(), "row"), Trim(failure.what()));
  }
  return Frame(rows);
}

}  // namespace

FrameRows::FrameRows(std::shared_ptr<arrow::Schema> schema, const Context* context)
    : schema_(std::move(schema)),
      room_(context == nullptr ? UINT64_MAX : (context->tuning().spill ? 0 : context->memory_limit() / 8)),
      temp_directory_(context == nullptr ? "" : context->temp_directory()) {}

void FrameRows::Add(std::shared_ptr<arrow::RecordBatch> batch) {
  const auto rows = static_cast<uint64_t>(batch->num_rows());
  if (rows == 0) return;
  rows_ += rows;
  const uint64_t memory = room_ == UINT64_MAX ? 0 : MemoryOf(*batch);
  if (memory <= room_) {
    room_ -= memory;
    batches_.push_back({.rows = rows, .resident = std::move(batch)});
    return;
  }
  // Each batch is written as a separate stream, since dictionaries may change from batch to batch.
  const auto sink = Unwrap(arrow::io::BufferOutputStream::Create(static_cast<int64_t>(memory)));
  const auto writer = Unwrap(arrow::ipc::MakeStreamWriter(sink, schema_));
  Check(writer->WriteRecordBatch(*batch));
  Check(writer->Close());
  const std::shared_ptr<arrow::Buffer> bytes = Unwrap(sink->Finish());
  if (!file_) file_ = std::make_unique<TempFile>(temp_directory_, "a temporary file");
  batches_.push_back(
      {.rows = rows, .offset = file_->Append(std::string_view(*bytes)), .size = static_cast<uint64_t>(bytes->size())});
}

std::shared_ptr<arrow::RecordBatch> FrameRows::Load(size_t batch) const {
  const Stored& stored = batches_[batch];
  if (stored.resident) return stored.resident;
  const std::shared_ptr<arrow::Buffer> bytes = Unwrap(arrow::AllocateBuffer(static_cast<int64_t>(stored.size)));
  file_->ReadAt(stored.offset, stored.size, bytes->mutable_data_as<char>());
  return Unwrap(
      Unwrap(arrow::ipc::RecordBatchStreamReader::Open(std::make_shared<arrow::io::BufferReader>(bytes)))->Next());
}

Frame Frame::Hold(ArrowArrayStream& stream) { return ReadFrame(stream, nullptr); }

Frame Frame::Spool(ArrowArrayStream& stream, Job& job) { return ReadFrame(stream, &job.context()); }

uint64_t Frame::row_count() const { return rows_->rows(); }

void Frame::Export(ArrowArrayStream& stream) const {
  Check(arrow::ExportRecordBatchReader(std::make_shared<FrameReader>(rows_), &stream));
}

}  // namespace tieout
