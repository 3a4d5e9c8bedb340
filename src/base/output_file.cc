#include "base/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <utility>

#include "base/error.h"

namespace tieout {

OutputFile::OutputFile(const std::string& path) : name_(path == "-" ? "standard output" : path) {
  struct stat existing{};
  const bool exists = stat(path.c_str(), &existing) == 0;
  // /dev/stdout may lead to a regular file, which others are writing too.
  const bool is_stream =
      (exists && !S_ISREG(existing.st_mode)) || path.starts_with("/dev/std") || path.starts_with("/dev/fd/");
  if (path == "-" || is_stream) {
    descriptor_ = Descriptor(path == "-" ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!descriptor_) FailToWrite();
    return;
  }
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  target_ = error ? path : target.string();
  // A file that is replaced stays as private as it was.
  const mode_t mode = exists ? existing.st_mode & 0777 : 0666;
  if (access("/proc/self/fd", X_OK) == 0)
    descriptor_ = Descriptor(open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (descriptor_) return;
  std::string draft = DraftPath();
  descriptor_ = Descriptor(open(draft.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
  if (!descriptor_) FailToWrite();
  draft_ = std::move(draft);
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

std::string OutputFile::DraftPath() const {
  return std::filesystem::path(target_).parent_path() / fmt::format(".tieout-{:08x}", std::random_device()());
}

void OutputFile::FailToWrite() const {
  const bool reader_left = errno == EPIPE;
  Fail("cannot write {}: {}; {}", name_, SystemReason(),
       reader_left ? "its reader stopped before the end, so write to a file instead"
                   : "check that its folder exists, may be written and has room");
}

void OutputFile::Write(std::string_view bytes) {
  if (!WriteAll(descriptor_.get(), bytes)) FailToWrite();
}

void OutputFile::Commit() {
  if (target_.empty()) return;
  // Some file systems report a full disk only when the data is synced.
  if (fdatasync(descriptor_.get()) != 0 && errno != EINVAL) FailToWrite();
  if (draft_.empty()) {
    std::string draft = DraftPath();
    const std::string unnamed = fmt::format("/proc/self/fd/{}", descriptor_.get());
    if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) != 0) FailToWrite();
    draft_ = std::move(draft);
  }
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) FailToWrite();
  draft_.clear();
}

}  // namespace tieout
