#include <arrow/array/util.h>
#include <arrow/chunked_array.h>
#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>
#include <arrow/table.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/writer.h>
#include <parquet/properties.h>

#include <deque>
#include <mutex>
#include <new>
#include <utility>

#include "base/error.h"
#include "connectors/formats/arrow/to_arrow.h"
#include "connectors/storage/allocation_failure.h"
#include "connectors/storage/arrow_status.h"
#include "report/table_writer.h"

namespace tieout {
namespace {

class ArrowOutput final : public arrow::io::OutputStream {
 public:
  explicit ArrowOutput(OutputFile& file) : file_(&file) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<int64_t> Tell() const override { return position_; }

  using OutputStream::Write;
  arrow::Status Write(const void* bytes, int64_t size) override {
    try {
      file_->Write({static_cast<const char*>(bytes), static_cast<size_t>(size)});
    } catch (const Error& error) {
      return arrow::Status::IOError(error.what());
    }
    position_ += size;
    return arrow::Status::OK();
  }

 private:
  OutputFile* file_;
  int64_t position_ = 0;
};

/// Throws when an allocation fails. The Parquet library's dictionaries ignore the returned status, and would write to
/// memory that they did not get.
class ThrowingPool final : public arrow::ProxyMemoryPool {
 public:
  ThrowingPool() : ProxyMemoryPool(arrow::system_memory_pool()) {}

  arrow::Status Allocate(int64_t size, int64_t alignment, uint8_t** out) override {
    if (!ProxyMemoryPool::Allocate(size, alignment, out).ok()) throw std::bad_alloc();
    return arrow::Status::OK();
  }

  arrow::Status Reallocate(int64_t old_size, int64_t new_size, int64_t alignment, uint8_t** bytes) override {
    if (!ProxyMemoryPool::Reallocate(old_size, new_size, alignment, bytes).ok()) throw std::bad_alloc();
    return arrow::Status::OK();
  }
};

/// The workers gather rows for one row group together. The footer, which stays in memory, has an entry for each column
/// of each group, so a wide table needs few and large groups.
class ParquetWriter final : public TableWriter {
 public:
  ParquetWriter(OutputFile& file, std::vector<Field> fields, const Context& context)
      : file_(&file),
        fields_(std::move(fields)),
        group_bytes_(std::min<uint64_t>(context.memory_limit() / 5, 128 << 20)),
        schema_(SchemaToArrow(fields_)) {
    parquet::WriterProperties::Builder pages;
    pages.memory_pool(&pool_)->compression(parquet::Compression::SNAPPY)->dictionary_pagesize_limit(64 << 10);
    // Whatever describes a column of a row group stays in memory until the file is closed.
    constexpr size_t kManyColumns = 500;
    if (fields_.size() > kManyColumns) {
      pages.disable_write_page_index()->disable_statistics()->disable_dictionary();
      pages.set_size_statistics_level(parquet::SizeStatisticsLevel::None);
    }
    Explaining([&] {
      writer_ =
          Unwrap(parquet::arrow::FileWriter::Open(*schema_, &pool_, std::make_shared<ArrowOutput>(file), pages.build(),
                                                  parquet::ArrowWriterProperties::Builder().store_schema()->build()));
    });
  }

  void Write(size_t /*worker*/, const Batch& rows) override {
    const std::scoped_lock lock(mutex_);
    // After a failure the library's writer is in no state to go on.
    Explaining([&] { Check(status_); });
    for (size_t i = 0; i < fields_.size(); ++i) {
      if (i == pending_.size()) pending_.emplace_back(fields_[i].type.width);
      for (size_t row = 0; row < rows.rows; ++row) {
        pending_[i].Append(rows.columns[i].CellOrNull(row));
        pending_bytes_ += rows.columns[i].Cell(row).size() + sizeof(size_t);
      }
    }
    if (pending_bytes_ >= group_bytes_) Explaining([&] { WriteRowGroup(); });
  }

  void Finish() override {
    Explaining([&] {
      if (pending_bytes_ > 0) WriteRowGroup();
      Check(writer_->Close());
    });
  }

 private:
  void WriteRowGroup() {
    // This status remains if the write throws.
    status_ = arrow::Status(arrow::StatusCode::OutOfMemory, "");
    arrow::Status status = writer_->NewRowGroup();
    std::deque<ColumnBuilder> columns = std::exchange(pending_, {});
    for (size_t i = 0; status.ok() && !columns.empty(); ++i, columns.pop_front())
      status = writer_->WriteColumnChunk(*arrow::MakeArray(ColumnToArrow(fields_[i].type, columns.front().Finish())));
    pending_bytes_ = 0;
    status_ = status;
    Check(status_);
  }

  void Explaining(const std::function<void()>& write) const {
    try {
      write();
    } catch (const ArrowFailure& error) {
      RethrowIfOutOfMemory(error);
      Fail("{}: {}", file_->name(), error.what());
    }
  }

  OutputFile* file_;
  std::vector<Field> fields_;
  uint64_t group_bytes_;
  std::shared_ptr<arrow::Schema> schema_;
  std::deque<ColumnBuilder> pending_;
  uint64_t pending_bytes_ = 0;
  std::mutex mutex_;
  arrow::Status status_;
  ThrowingPool pool_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
};

}  // namespace

std::unique_ptr<TableWriter> MakeParquetWriter(OutputFile& file, std::vector<Field> fields, const Context& context) {
  return std::make_unique<ParquetWriter>(file, std::move(fields), context);
}

}  // namespace tieout
