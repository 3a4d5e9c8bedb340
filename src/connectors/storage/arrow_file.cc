#include "connectors/storage/arrow_file.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/result.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/storage/arrow_status.h"

namespace tieout {
namespace {

class ArrowFile final : public arrow::io::RandomAccessFile {
 public:
  explicit ArrowFile(std::shared_ptr<const File> file) : file_(std::move(file)) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<int64_t> GetSize() override { return static_cast<int64_t>(file_->size()); }
  arrow::Result<int64_t> Tell() const override { return position_; }

  arrow::Status Seek(int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }

  using RandomAccessFile::ReadAt;

  arrow::Result<int64_t> ReadAt(int64_t position, int64_t size, void* into) override {
    if (position < 0 || size < 0) return arrow::Status::Invalid("a negative offset or length");
    size = Available(position, size);
    try {
      file_->ReadAt(static_cast<uint64_t>(position), static_cast<size_t>(size), static_cast<char*>(into));
    } catch (const Error& error) {
      return arrow::Status::IOError(error.what());
    }
    return size;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(int64_t position, int64_t size) override {
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer, arrow::AllocateBuffer(Available(position, size)));
    ARROW_RETURN_NOT_OK(ReadAt(position, buffer->size(), buffer->mutable_data()));
    return buffer;
  }

  arrow::Result<int64_t> Read(int64_t size, void* into) override { return ReadAt(Consume(size), size, into); }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t size) override { return ReadAt(Consume(size), size); }

 private:
  int64_t Available(int64_t position, int64_t size) const {
    return std::max<int64_t>(0, std::min(size, static_cast<int64_t>(file_->size()) - position));
  }
  int64_t Consume(int64_t size) { return std::exchange(position_, position_ + Available(position_, size)); }

  std::shared_ptr<const File> file_;
  int64_t position_ = 0;
};

}  // namespace

std::shared_ptr<arrow::io::RandomAccessFile> AsArrowFile(std::shared_ptr<const File> file) {
  return std::make_shared<ArrowFile>(std::move(file));
}

void ExplainingFailures(const File& file, std::string_view format, const std::function<void()>& read) {
  const auto fail = [&](std::string_view reason) {
    file.CheckUnchanged();
    Fail("{}: cannot read it as {}: {}; if it is damaged or cut short, copy or write it again", file.name(), format,
         Trim(reason));
  };
  try {
    read();
  } catch (const ArrowFailure& failure) {
    fail(failure.what());
  } catch (const std::bad_alloc&) {
    // A damaged length is as likely a cause as a large batch.
    fail("a part of it needs more memory than there is");
  }
}

}  // namespace tieout
