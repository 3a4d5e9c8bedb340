#include "base/folder.h"

#include <dirent.h>

#include <cerrno>
#include <memory>
#include <string_view>

namespace tieout {
namespace {

struct CloseKeepingErrno {
  void operator()(DIR* listing) const {
    const int reason = errno;
    closedir(listing);
    errno = reason;
  }
};

}  // namespace

std::optional<std::vector<std::string>> NamesIn(const std::string& folder) {
  const std::unique_ptr<DIR, CloseKeepingErrno> listing(opendir(folder.empty() ? "." : folder.c_str()));
  if (!listing) return std::nullopt;
  std::vector<std::string> names;
  while (true) {
    // readdir returns null both on failure and at the end, and only errno tells them apart.
    errno = 0;
    const dirent* const entry = readdir(listing.get());
    if (entry == nullptr) break;
    const std::string_view name = static_cast<const char*>(entry->d_name);
    if (name != "." && name != "..") names.emplace_back(name);
  }
  if (errno != 0) return std::nullopt;
  return names;
}

}  // namespace tieout
