#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/context.h"

namespace tieout {

/// Caches the listings of folders for one run, so that a folder is not listed again for each of its tables. Any thread
/// may use it.
class FolderListings {
 public:
  /// Returns the locations of all tables in the folder that have this name.
  std::vector<std::string> Find(const std::string& folder, const std::string& name, Context& context);

 private:
  using LocationsByName = std::map<std::string, std::vector<std::string>>;

  std::mutex mutex_;
  std::map<std::string, LocationsByName> folders_;
};

}  // namespace tieout
