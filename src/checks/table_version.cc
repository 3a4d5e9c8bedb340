#include "checks/table_version.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "base/error.h"
#include "base/folder.h"
#include "base/text.h"
#include "base/url.h"
#include "values/calendar.h"

namespace tieout {
namespace {

struct FileTally {
  /// Adds a file, or all files below a folder. A path that names neither, such as a URL, adds nothing.
  void Add(const std::string& path, bool follows_links) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return RequireAbsent(path);
    if (S_ISREG(status.st_mode)) {
      ++files;
      bytes += static_cast<uint64_t>(status.st_size);
      modified = std::max<int64_t>(modified, status.st_mtime);
    }
    if (!S_ISDIR(status.st_mode) || (!follows_links && std::filesystem::is_symlink(path))) return;
    const std::optional<std::vector<std::string>> names = NamesIn(path);
    if (!names) return RequireAbsent(path);
    for (const std::string& name : *names) Add(fmt::format("{}/{}", path, name), /*follows_links=*/false);
  }

  /// A report that is signed must not give the size of only those files that happened to answer.
  static void RequireAbsent(const std::string& path) {
    const int reason = errno;
    if (reason == ENOENT || reason == ENOTDIR || reason == ENAMETOOLONG || reason == ELOOP || reason == EACCES) return;
    Fail("cannot read the size and time of {}: {}", MaskUrl(path), AsciiLower(std::generic_category().message(reason)));
  }

  uint64_t files = 0;
  uint64_t bytes = 0;
  int64_t modified = 0;
};

}  // namespace

std::string VersionOf(const CheckTable& table, const SideResult* read, Context& context) {
  if (read != nullptr && !read->version.empty()) return read->version;
  const std::string path = table.source->is_database() ? table.source->address : table.Spec(context).location;
  FileTally tally;
  tally.Add(path, /*follows_links=*/true);
  const auto& [files, bytes, modified] = tally;
  if (files == 0) return {};
  return fmt::format("{}{}, modified {} UTC", files > 1 ? Counted(files, "file") + ", " : "", Counted(bytes, "byte"),
                     PrintTimestamp(Decimal(modified)));
}

}  // namespace tieout
