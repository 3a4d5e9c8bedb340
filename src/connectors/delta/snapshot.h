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
  /// Holds the counts and bounds of its columns as JSON text, if the log has them.
  std::string statistics = {};
};

/// The state of a Delta table at one version, according to its log.
struct Snapshot {
  /// Says how a column is found in the files: by its own name, by a physical name, or by a field id.
  enum class Mapping : uint8_t { kNone, kByName, kById };

  /// The name has the form `folder@version`.
  std::string name;
  uint64_t version = 0;
  /// Holds the schema as JSON text.
  std::string schema;
  std::vector<std::string> partition_columns;
  Mapping mapping = Mapping::kNone;
  /// The files are sorted oldest first.
  std::vector<DeltaFile> files;
};

/// Replays the log up to a version, or to the latest if none is given. Refuses a table that needs a reader feature
/// which is not implemented.
Snapshot ReadSnapshot(const std::string& folder, std::optional<uint64_t> version, bool follows_paths, Storage& storage,
                      Context& context);

}  // namespace tieout
