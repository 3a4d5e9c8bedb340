#include "checks/table_version.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "values/calendar.h"

namespace tieout {

std::string VersionOf(const CheckTable& table, const SideResult* read, Context& context) {
  namespace fs = std::filesystem;
  if (read != nullptr && !read->version.empty()) return read->version;
  const std::string path = table.source->is_database() ? table.source->address : table.Spec(context).location;
  std::error_code ignored;
  const size_t at = read != nullptr ? read->name.rfind('@') : std::string::npos;
  if (at != std::string::npos && !table.source->is_database() && ParseCount(read->name.substr(at + 1)) &&
      !fs::exists(read->name, ignored))
    return "Delta version " + read->name.substr(at + 1);

  uint64_t files = 0;
  uint64_t bytes = 0;
  int64_t modified = 0;
  const auto add = [&](const fs::path& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
    ++files;
    bytes += static_cast<uint64_t>(status.st_size);
    modified = std::max<int64_t>(modified, status.st_mtime);
  };
  add(path);
  for (fs::recursive_directory_iterator entry(path, ignored), end; entry != end; entry.increment(ignored))
    add(entry->path());
  if (files == 0) return {};
  return fmt::format("{}{}, modified {} UTC", files > 1 ? Counted(files, "file") + ", " : "", Counted(bytes, "byte"),
                     PrintTimestamp(Decimal(modified)));
}

}  // namespace tieout
