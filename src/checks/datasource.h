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

/// Describes a folder, a database or a catalog that holds the tables which checks name.
struct Datasource {
  std::string name;
  std::string type;
  /// The address is a folder, a file's path, or a URL that may hold a password.
  std::string address;
  ReadOptions read;

  static const Keys& keys();
  /// Reads one entry of a suite's `datasources`, taking paths relative to `folder`. Returns nullopt if it is invalid.
  static std::optional<Datasource> Parse(const Node& node, const std::filesystem::path& folder, Problems& problems);

  /// Returns whether a dataset follows the address after a #, as in a database or a catalog.
  bool names_tables() const { return type != "files"; }
  bool is_database() const { return names_tables() && type != "iceberg"; }
  std::vector<std::string> ListTables(Context& context) const;
  /// Returns the location of a dataset in the form that `tieout diff` takes.
  std::string Locate(const std::string& dataset, FolderListings& folders, Context& context) const;
};

}  // namespace tieout
