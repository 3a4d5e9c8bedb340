#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "connectors/delta/deletion_vector.h"
#include "connectors/storage/storage.h"

namespace tieout {

struct DeltaFile {
  std::string path;
  uint64_t size = 0;
  int64_t written = 0;
  /// By the columns' physical names. A NULL is left out.
  std::map<std::string, std::string> partition_values = {};
  std::optional<DeletionVector> deleted = std::nullopt;
};

/// What a Delta table's log says of one version.
struct Snapshot {
  /// `folder@version`.
  std::string name;
  /// As JSON.
  std::string schema;
  std::vector<std::string> partition_columns;
  /// Whether the files name their columns otherwise than the table does.
  bool maps_columns = false;
  /// Oldest first, so that the files that two versions share mostly stand at the same places.
  std::vector<DeltaFile> files;
};

/// Of the latest version, if none is given. A table that needs a reader feature which is not implemented is refused.
Snapshot ReadSnapshot(const std::string& folder, std::optional<uint64_t> version, Storage& storage, Context& context);

}  // namespace tieout
