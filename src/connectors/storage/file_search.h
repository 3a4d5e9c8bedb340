#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/storage/storage.h"
#include "tieout/note.h"

namespace tieout {

struct FoundFile {
  std::string path;
  /// This is the length of the path's prefix that the user spelt out. Only the folders after it can be partitions.
  size_t root_size = 0;
};

struct FoundFiles {
  /// There is at least one file. They are sorted by path, with each run of digits compared as a number.
  std::vector<FoundFile> files;
  std::vector<Note> notes;
};

inline constexpr std::string_view kDeltaLogFolder = "_delta_log";
inline constexpr std::string_view kIcebergMetadataFolder = "metadata";

bool IsIcebergMetadataName(std::string_view name);
bool IsIcebergTable(const std::string& folder, Storage& storage);

bool HasWildcards(std::string_view text);
/// Returns whether a name starts with `_` or `.`, like the auxiliary files that writers leave beside the data.
bool IsHiddenName(std::string_view name);

/// Finds the files below a folder, at any depth. `name` is what messages call the table.
FoundFiles FindInFolder(const Entry& folder, const std::string& name, Storage& storage);
/// Finds the files that a glob matches, and those below the folders that it matches.
FoundFiles FindByGlob(const std::string& glob, Storage& storage);

}  // namespace tieout
