#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "connectors/remote/store_client.h"
#include "connectors/storage/entry.h"

namespace tieout {

/// Turns the keys that a store lists into folders, and remembers them. Any thread may call it. No path here ends with a
/// slash.
class ObjectListings {
 public:
  /// Records all that lies in a folder or, if `is_recursive`, at any depth below it.
  void Add(const std::string& folder, const std::vector<ListedObject>& objects, bool is_recursive);

  /// Returns the children of a folder, or nothing if it was not listed.
  std::optional<std::vector<Entry>> Children(const std::string& folder) const;
  /// Returns whether a folder and all folders below it were listed.
  bool HasTree(const std::string& folder) const;
  /// Returns whether the folder that a path lies in was listed. If so, `entry` is set to what is at the path, if
  /// anything.
  bool Knows(const std::string& path, std::optional<Entry>& entry) const;

 private:
  struct Listing {
    /// They are sorted by path. An object comes before a folder of the same name.
    std::vector<Entry> children;
    bool is_tree = false;
  };

  mutable std::mutex mutex_;
  std::map<std::string, Listing> listings_;
};

}  // namespace tieout
