#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/context.h"
#include "checks/folder_listings.h"
#include "checks/keys.h"
#include "tieout/read_options.h"

namespace tieout {

/// A folder or a database, whose tables checks name.
struct Datasource {
  std::string name;
  std::string type;
  /// A folder, a path, or a URL that may hold a password.
  std::string address;
  ReadOptions read;

  static const Keys& keys();
  /// Paths are relative to `folder`.
  static std::optional<Datasource> Parse(const Node& node, const std::filesystem::path& folder, Problems& problems);

  bool is_database() const { return type != "files"; }
  std::vector<std::string> ListTables(Context& context) const;
  /// As `tieout diff` would take it.
  std::string Locate(const std::string& dataset, FolderListings& folders, Context& context) const;
};

}  // namespace tieout
