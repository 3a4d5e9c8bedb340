#include "checks/folder_listings.h"

#include <utility>

#include "connectors/open.h"

namespace tieout {

std::vector<std::string> FolderListings::Find(const std::string& folder, const std::string& name, Context& context) {
  std::unique_lock lock(mutex_);
  if (!folders_.contains(folder)) {
    // The lock is released meanwhile, because a slow listing must not hold another check past its timeout.
    lock.unlock();
    LocationsByName listed;
    for (const LakeTable& table : ListLakeTables(folder, context)) listed[table.name].push_back(table.location);
    lock.lock();
    folders_.try_emplace(folder, std::move(listed));
  }
  const LocationsByName& tables = folders_.at(folder);
  const auto found = tables.find(name);
  return found == tables.end() ? std::vector<std::string>() : found->second;
}

}  // namespace tieout
