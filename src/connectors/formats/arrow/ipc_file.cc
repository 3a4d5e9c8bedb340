#include "connectors/formats/arrow/ipc_file.h"

#include <arrow/io/interfaces.h>
#include <arrow/ipc/reader.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/byte_size.h>

#include <algorithm>
#include <numeric>
#include <string_view>
#include <utility>

#include "connectors/storage/arrow_file.h"
#include "connectors/storage/arrow_status.h"

namespace tieout {
namespace {

using namespace std::string_view_literals;
using arrow::ipc::RecordBatchFileReader;
using arrow::ipc::RecordBatchStreamReader;

constexpr std::string_view kIpcFormat = "Arrow IPC";
constexpr std::string_view kEndOfStream = "\xFF\xFF\xFF\xFF\0\0\0\0"sv;

arrow::ipc::IpcReadOptions Including(const std::vector<int>& columns) {
  arrow::ipc::IpcReadOptions options;
  // Arrow takes an empty list to mean all columns.
  options.included_fields = columns.empty() ? std::vector{0} : columns;
  options.use_threads = false;
  // Arrow's own allocator keeps freed memory, so the rest of the run could not use it.
  options.memory_pool = arrow::system_memory_pool();
  options.ensure_alignment = arrow::ipc::Alignment::kDataTypeSpecificAlignment;
  return options;
}

bool HoldsDictionary(const std::shared_ptr<arrow::Field>& field) {
  return field->type()->storage_id() == arrow::Type::DICTIONARY ||
         std::ranges::any_of(field->type()->fields(), HoldsDictionary);
}

int NarrowestColumn(const arrow::Schema& schema) {
  const auto narrowest = std::ranges::min_element(schema.fields(), {}, [](const std::shared_ptr<arrow::Field>& field) {
    return static_cast<unsigned>(field->type()->bit_width());  // -1 where it varies.
  });
  return static_cast<int>(narrowest - schema.fields().begin());
}

/// Checks that the stream is complete. Arrow itself accepts a stream that is cut off between two messages.
void CheckEnd(const File& file, uint64_t last_read_from, uint64_t end) {
  if (end - last_read_from < kEndOfStream.size() ||
      file.Read(end - kEndOfStream.size(), kEndOfStream.size()).view() != kEndOfStream) {
    throw ArrowFailure("the stream stops without its end marker");
  }
  if (end != file.size()) throw ArrowFailure("more bytes follow the end of the stream");
}

}  // namespace

IpcFile::IpcFile(std::shared_ptr<const File> file)
    : file_(std::move(file)), has_footer_(file_->Read(0, 6).view() == "ARROW1") {
  ExplainingFailures(*file_, kIpcFormat, [&] {
    schema_ = has_footer_ ? Unwrap(RecordBatchFileReader::Open(AsArrowFile(file_)))->schema()
                          : Unwrap(RecordBatchStreamReader::Open(AsArrowFile(file_)))->schema();
  });
}

std::optional<std::vector<uint32_t>> IpcFile::SmallBatches(uint64_t memory) const {
  constexpr int64_t kMostRows = 1 << 20;
  // These limits exist because each read loads the footer, which lists every batch, and all dictionaries.
  constexpr int kMostBatches = 1 << 14;
  constexpr int kFewBatches = 16;
  constexpr uint64_t kLeastUsualBytes = 16 << 10;
  if (!has_footer_ || std::ranges::any_of(schema_->fields(), HoldsDictionary)) return std::nullopt;

  std::optional<std::vector<uint32_t>> found;
  ExplainingFailures(*file_, kIpcFormat, [&] {
    const auto narrow = Unwrap(RecordBatchFileReader::Open(AsArrowFile(file_), Including({NarrowestColumn(*schema_)})));
    const int count = narrow->num_record_batches();
    const uint64_t usual_bytes = file_->size() / static_cast<uint64_t>(std::max(count, 1));
    if (count == 0 || count > kMostBatches || usual_bytes > memory) return;
    if (count > kFewBatches && usual_bytes < kLeastUsualBytes) return;
    std::vector<uint32_t> rows;
    for (int batch = 0; batch < count; ++batch) {
      const int64_t size = Unwrap(narrow->ReadRecordBatch(batch))->num_rows();
      if (size < 0 || size > kMostRows) return;
      rows.push_back(static_cast<uint32_t>(size));
    }
    // The size of a compressed batch is known only after reading it, so read the longest one.
    const auto longest = static_cast<size_t>(std::ranges::max_element(rows) - rows.begin());
    std::vector<int> all(schema_->fields().size());
    std::iota(all.begin(), all.end(), 0);
    const auto sample = ReadByFooter(all, longest)();
    Check(sample->Validate());
    if (std::cmp_less_equal(arrow::util::TotalBufferSize(*sample), memory)) found = std::move(rows);
  });
  return found;
}

RecordBatches IpcFile::Read(const std::vector<int>& columns, size_t first_batch) const {
  return [this, columns, first_batch, unchecked = RecordBatches()]() mutable {
    std::shared_ptr<arrow::RecordBatch> batch;
    ExplainingFailures(*file_, kIpcFormat, [&] {
      if (!unchecked) unchecked = has_footer_ ? ReadByFooter(columns, first_batch) : ReadStream(columns);
      batch = unchecked();
      if (batch) Check(batch->ValidateFull());
    });
    return batch;
  };
}

RecordBatches IpcFile::ReadStream(const std::vector<int>& columns) const {
  const std::shared_ptr<arrow::io::RandomAccessFile> input = AsArrowFile(file_);
  return [this, input, reader = Unwrap(RecordBatchStreamReader::Open(input, Including(columns)))] {
    const auto before = static_cast<uint64_t>(Unwrap(input->Tell()));
    std::shared_ptr<arrow::RecordBatch> batch = Unwrap(reader->Next());
    if (!batch) CheckEnd(*file_, before, static_cast<uint64_t>(Unwrap(input->Tell())));
    return batch;
  };
}

RecordBatches IpcFile::ReadByFooter(const std::vector<int>& columns, size_t first_batch) const {
  return [reader = Unwrap(RecordBatchFileReader::Open(AsArrowFile(file_), Including(columns))),
          next = static_cast<int>(first_batch)]() mutable {
    return next < reader->num_record_batches() ? Unwrap(reader->ReadRecordBatch(next++)) : nullptr;
  };
}

}  // namespace tieout
