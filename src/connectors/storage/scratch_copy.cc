#include "connectors/storage/scratch_copy.h"

#include <utility>

namespace tieout {
namespace {

constexpr size_t kMostInMemory = 64 << 10;

class MemoryFile final : public File {
 public:
  MemoryFile(std::string name, std::string bytes) : File(std::move(name)), bytes_(std::move(bytes)) {}

  uint64_t size() const override { return bytes_.size(); }
  void ReadAt(uint64_t offset, size_t size, char* into) const override {
    if (offset > bytes_.size() || bytes_.copy(into, size, offset) != size) FailChanged(name());
  }

 private:
  std::string bytes_;
};

}  // namespace

void ScratchCopy::Append(std::string_view bytes) {
  context_->CheckInterrupt();
  if (!file_ && bytes_.size() + bytes.size() <= kMostInMemory) {
    bytes_ += bytes;
    return;
  }
  if (!file_) {
    file_ = std::make_shared<TempFile>(context_->temp_directory(), original_->name());
    file_->Append(std::exchange(bytes_, {}));
  }
  file_->Append(bytes);
}

std::shared_ptr<File> ScratchCopy::Finish() {
  original_->CheckUnchanged();
  if (file_) return file_;
  return std::make_shared<MemoryFile>(original_->name(), std::move(bytes_));
}

}  // namespace tieout
