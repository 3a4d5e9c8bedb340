#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "connectors/delta/deletion_vector.h"
#include "connectors/storage/storage.h"

namespace tieout {

/// One data file of a Delta table, as the log describes it.
struct DeltaFile {
  std::string path;
  uint64_t size = 0;
  int64_t written = 0;
  /// Maps each partition column's physical name to its value. NULL values are left out.
  std::map<std::string, std::string> partition_values = {};
  std::optional<DeletionVector> deleted = std::nullopt;
};

/// The state of a Delta table at one version, according to its log.
struct Snapshot {
  /// The name has the form `folder@version`.
  std::string name;
  /// Holds the schema as JSON text.
  std::string schema;
  std::vector<std::string> partition_columns;
  /// Is true if column mapping is on, so that the files use physical names for their columns.
  bool maps_columns = false;
  /// The files are sorted oldest first, so that those that two versions share mostly have the same positions in both.
  std::vector<DeltaFile> files;
};

/// Replays the log up to a version, or to the latest if none is given. Refuses a table that needs a reader feature
/// which is not implemented.
Snapshot ReadSnapshot(const std::string& folder, std::optional<uint64_t> version, Storage& storage, Context& context);

}  // namespace tieout
