#include "connectors/storage/object_listings.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace tieout {

void ObjectListings::Add(const std::string& folder, const std::vector<ListedObject>& objects, bool is_recursive) {
  const std::string prefix = KeyPrefixOf(folder);
  std::map<std::string, Listing> tree = {{folder, {}}};
  for (const ListedObject& object : objects) {
    if (!object.key.starts_with(prefix)) continue;
    const std::string path = folder + '/' + object.key.substr(prefix.size());
    for (size_t start = folder.size() + 1; start < path.size();) {
      const size_t end = std::min(path.find('/', start), path.size());
      std::vector<Entry>& siblings = tree[path.substr(0, start - 1)].children;
      if (end == start || end == path.size()) {
        // A key with two slashes in a row has no place in a tree, but it must not go unnoticed.
        siblings.push_back({.path = path,
                            .kind = end == start ? Entry::Kind::kOther : Entry::Kind::kFile,
                            .size = object.version.size});
        break;
      }
      if (tree.try_emplace(path.substr(0, end)).second)
        siblings.push_back({.path = path.substr(0, end), .kind = Entry::Kind::kFolder});
      start = end + 1;
    }
  }
  const std::scoped_lock lock(mutex_);
  for (auto& [path, listing] : tree) {
    if (!is_recursive && path != folder) continue;
    std::ranges::sort(listing.children, {}, [](const Entry& entry) { return std::tie(entry.path, entry.kind); });
    listing.is_tree = is_recursive || tree.size() == 1;
    listings_[path] = std::move(listing);
  }
}

std::optional<std::vector<Entry>> ObjectListings::Children(const std::string& folder) const {
  const std::scoped_lock lock(mutex_);
  const auto found = listings_.find(folder);
  return found == listings_.end() ? std::nullopt : std::optional(found->second.children);
}

bool ObjectListings::HasTree(const std::string& folder) const {
  const std::scoped_lock lock(mutex_);
  const auto found = listings_.find(folder);
  return found != listings_.end() && found->second.is_tree;
}

bool ObjectListings::Knows(const std::string& path, std::optional<Entry>& entry) const {
  const std::scoped_lock lock(mutex_);
  const auto parent = listings_.find(path.substr(0, path.rfind('/')));
  if (parent == listings_.end()) return false;
  const std::vector<Entry>& children = parent->second.children;
  const auto found = std::ranges::lower_bound(children, path, {}, &Entry::path);
  entry = found != children.end() && found->path == path ? std::optional(*found) : std::nullopt;
  return true;
}

}  // namespace tieout
