#include "base/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <vector>

#include "base/context.h"
#include "base/error.h"
#include "base/folder.h"
#include "base/text.h"

namespace tieout {
namespace {

void ReadExactly(const Descriptor& descriptor, const std::string& name, uint64_t offset, size_t size, char* into) {
  for (size_t done = 0; done < size;) {
    const ssize_t got = pread(descriptor.get(), into + done, size - done, static_cast<off_t>(offset + done));
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) Fail("{}: cannot read at byte {}: {}", name, offset + done, SystemReason());
    if (got == 0) FailChanged(name);
    done += static_cast<size_t>(got);
  }
}

class RegularFile final : public File {
 public:
  RegularFile(std::string name, Descriptor descriptor, const struct stat& status)
      : File(std::move(name)), descriptor_(std::move(descriptor)), opened_(status) {}

  uint64_t size() const override { return static_cast<uint64_t>(opened_.st_size); }

  void ReadAt(uint64_t offset, size_t size, char* into) const override {
    ReadExactly(descriptor_, name(), offset, size, into);
  }

  void CheckUnchanged() const override {
    struct stat now{};
    if (fstat(descriptor_.get(), &now) != 0) Fail("{}: cannot read: {}", name(), SystemReason());
    if (now.st_size != opened_.st_size || now.st_mtim.tv_sec != opened_.st_mtim.tv_sec ||
        now.st_mtim.tv_nsec != opened_.st_mtim.tv_nsec) {
      FailChanged(name());
    }
  }

 private:
  Descriptor descriptor_;
  struct stat opened_;
};

std::shared_ptr<File> Spool(const Descriptor& stream, const std::string& name, Context& context) {
  auto copy = std::make_shared<TempFile>(context.temp_directory(), name);
  const Buffer chunk(size_t{1} << 20);
  while (true) {
    context.CheckInterrupt();
    constexpr int kPatienceMilliseconds = 100;
    pollfd waiting{.fd = stream.get(), .events = POLLIN, .revents = 0};
    if (poll(&waiting, 1, kPatienceMilliseconds) <= 0) continue;
    const ssize_t got = read(stream.get(), chunk.data(), chunk.size());
    if (got == 0) return copy;
    if (got > 0) {
      copy->Append({chunk.data(), static_cast<size_t>(got)});
    } else if (errno != EINTR && errno != EAGAIN) {
      Fail("{}: cannot read: {}", name, SystemReason());
    }
  }
}

[[noreturn]] void FailToOpen(const std::filesystem::path& path) {
  if (errno == EMFILE) Fail("{}: {}", path.string(), SystemReason());
  const bool missing = errno == ENOENT;
  const std::string reason = SystemReason();
  std::vector<std::string> neighbours;
  if (missing) neighbours = NamesIn(path.parent_path()).value_or(neighbours);
  std::ranges::sort(neighbours);
  const std::string hint = Suggest(path.filename().string(), neighbours);
  Fail("{}: {}; {}", path.string(), reason, hint.ends_with('?') ? hint : "check the path and its permissions");
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string SystemReason() {
  return errno == EMFILE ? "too many open files (raise ulimit -n)" : AsciiLower(std::generic_category().message(errno));
}

void FailChanged(const std::string& name) {
  Fail("{}: the file changed while it was read; run again once nothing writes to it", name);
}

bool WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return false;
    bytes.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

Buffer File::Read(uint64_t offset, size_t at_most) const {
  Buffer bytes(offset < size() ? std::min<uint64_t>(at_most, size() - offset) : 0);
  if (bytes.size() > 0) ReadAt(offset, bytes.size(), bytes.data());
  return bytes;
}

TempFile::TempFile(std::string directory, std::string name)
    : File(std::move(name)),
      directory_(std::move(directory)),
      descriptor_(open(directory_.c_str(), O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
  if (descriptor_) return;
  // Some file systems, NFS among them, have no O_TMPFILE.
  std::string path = directory_ + "/tieout-XXXXXX";
  descriptor_ = Descriptor(mkostemp(path.data(), O_CLOEXEC));
  if (!descriptor_) {
    Fail("cannot create a temporary file in {}: {}; name another folder with {}", directory_, SystemReason(),
         "temp-dir"_option);
  }
  unlink(path.c_str());
}

void TempFile::ReadAt(uint64_t offset, size_t size, char* into) const {
  ReadExactly(descriptor_, name(), offset, size, into);
}

uint64_t TempFile::Append(std::string_view bytes) {
  if (!WriteAll(descriptor_.get(), bytes)) {
    Fail("cannot write temporary data to {}: {}; free some space, name a larger disk with {}, or raise {}", directory_,
         SystemReason(), "temp-dir"_option, "memory-limit"_option);
  }
  return size_.fetch_add(bytes.size());
}

std::shared_ptr<File> OpenFile(const std::string& path, Context& context) {
  const bool is_stdin = path == "-";
  const std::string name = is_stdin ? "stdin" : path;
  // Without O_NONBLOCK, a named pipe that has no writer yet could not be interrupted.
  Descriptor descriptor(is_stdin ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!descriptor || fstat(descriptor.get(), &status) != 0) FailToOpen(name);
  if (S_ISDIR(status.st_mode)) Fail("{} is a folder; name a file in it", name);
  // A redirected stdin may have been read in part already.
  if (!S_ISREG(status.st_mode) || lseek(descriptor.get(), 0, SEEK_CUR) != 0) return Spool(descriptor, name, context);
  return std::make_shared<RegularFile>(name, std::move(descriptor), status);
}

}  // namespace tieout
