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
  /// How much of the path the user spelt out. Only the folders after that can be partitions.
  size_t root_size = 0;
};

struct FoundFiles {
  /// Never empty. In the order of their paths, where a run of digits counts as a number.
  std::vector<FoundFile> files;
  std::vector<Note> notes;
};

inline constexpr std::string_view kDeltaLogFolder = "_delta_log";

bool HasWildcards(std::string_view text);
/// Whether it starts with `_` or `.`, as the files do that writers leave beside the data.
bool IsHiddenName(std::string_view name);

/// The files below a folder, at any depth. `name` is the table's, for messages.
FoundFiles FindInFolder(const Entry& folder, const std::string& name, Storage& storage);
/// The files that a glob matches, and those below the folders that it matches.
FoundFiles FindByGlob(const std::string& glob, Storage& storage);

}  // namespace tieout
