#include "connectors/storage/storage.h"

#include <sys/stat.h>

#include <cerrno>

#include "base/error.h"
#include "base/folder.h"
#include "base/text.h"
#include "connectors/storage/object_storage.h"

namespace tieout {
namespace {

/// Throws unless `errno`, after a failed `stat`, says that the file does not exist. Treating any other failure as
/// absence would drop a file unnoticed.
void RefuseUnlessAbsent(const std::string& path) {
  if (errno == ENOENT || errno == ENOTDIR || errno == ELOOP || errno == ENAMETOOLONG) return;
  Fail("{}: {}; check its disk and the permissions of its folders", path, SystemReason());
}

std::optional<Entry> FindOnDisk(const std::string& path) {
  const char* const name = path.empty() ? "." : path.c_str();
  struct stat status{};
  if (stat(name, &status) != 0) {
    RefuseUnlessAbsent(path);
    // If only `lstat` succeeds, the path is a broken link or a loop of links.
    if (lstat(name, &status) == 0) return Entry{.path = path, .kind = Entry::Kind::kOther};
    RefuseUnlessAbsent(path);
    return std::nullopt;
  }
  const Entry::Kind unless_folder = S_ISREG(status.st_mode) ? Entry::Kind::kFile : Entry::Kind::kOther;
  return Entry{.path = path,
               .kind = S_ISDIR(status.st_mode) ? Entry::Kind::kFolder : unless_folder,
               .size = static_cast<uint64_t>(status.st_size),
               .identity = {status.st_dev, status.st_ino}};
}

[[noreturn]] void FailVanished(const std::string& path) {
  Fail("{}: the file vanished while its table was read; run again once nothing writes there", path);
}

}  // namespace

Storage::Storage(Context& context) : context_(&context), remote_(std::make_unique<ObjectStorage>(context)) {}

Storage::~Storage() = default;

void Storage::Grant(std::vector<StoreGrant> grants) { remote_->Grant(std::move(grants)); }

bool Storage::IsOnDisk(const std::string& path) const {
  if (IsRemote(path)) return false;
  if (refuser_.empty()) return true;
  Fail("{}: the catalog is on another machine, but names the local file {}; if you trust it, pass {}", refuser_, path,
       "follow-paths"_option);
}

std::optional<Entry> Storage::Find(const std::string& path) {
  return IsOnDisk(path) ? FindOnDisk(path) : remote_->Find(path);
}

std::vector<Entry> Storage::List(const std::string& folder) {
  if (!IsOnDisk(folder)) return remote_->List(folder);
  const std::optional<std::vector<std::string>> names = NamesIn(folder);
  if (!names) Fail("{}: cannot list the folder: {}; check its permissions", folder, SystemReason());
  std::vector<Entry> entries;
  for (const std::string& name : *names) {
    context_->CheckInterrupt();
    const std::string path = PathIn(folder, name);
    // A file that has already vanished is listed anyway. It fails when it is opened, unless it is skipped.
    entries.push_back(FindOnDisk(path).value_or(Entry{.path = path, .size = UINT64_MAX}));
  }
  return entries;
}

void Storage::ExpectWalk(const std::string& folder) {
  if (IsRemote(folder)) remote_->ListTree(folder);
}

void Storage::Expect(const std::string& path, Need need, std::optional<uint64_t> size) {
  if (IsRemote(path)) remote_->Expect(path, need, size);
}

bool Storage::Watch(const std::string& path) {
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) Fail("{}: {}; check the path and its permissions", path, SystemReason());
  const std::scoped_lock lock(mutex_);
  if (!exists && versions_.contains(path)) FailVanished(path);
  const Version now = {static_cast<int64_t>(status.st_ino), status.st_size, status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec};
  if (exists && versions_.try_emplace(path, now).first->second != now) FailChanged(path);
  return exists;
}

std::shared_ptr<File> Storage::TryOpen(const std::string& path) {
  if (!IsOnDisk(path)) return remote_->TryOpen(path);
  // To `OpenFile`, a bare dash is standard input.
  return Watch(path) ? OpenFile(path == "-" ? "./-" : path, *context_) : nullptr;
}

std::shared_ptr<File> Storage::Open(const std::string& path) {
  std::shared_ptr<File> file = TryOpen(path);
  if (!file) FailVanished(path);
  return file;
}

void Storage::CheckUnchanged(const std::string& path) {
  if (!IsOnDisk(path)) return remote_->CheckUnchanged({path});
  Watch(path);
}

void Storage::CheckAllUnchanged(const std::vector<std::string>& paths) {
  context_->ParallelFor(paths.size(), [&](size_t /*worker*/, size_t file) {
    if (IsOnDisk(paths[file])) Watch(paths[file]);
  });
  remote_->CheckUnchanged(paths);
}

}  // namespace tieout
