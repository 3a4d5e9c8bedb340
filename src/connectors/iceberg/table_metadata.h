#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "connectors/iceberg/iceberg_table.h"
#include "connectors/snapshots/schema_field.h"

namespace tieout {

/// Says how one value of a partition follows from a column.
struct PartitionField {
  int32_t source_id = 0;
  std::string transform;
};

/// Holds what an Iceberg table's metadata says of one snapshot.
struct TableMetadata {
  /// This has the form `table@snapshot`.
  std::string name;
  /// This is empty if nothing was ever written to the table.
  std::string snapshot_id = {};
  std::vector<SchemaField> columns = {};
  std::vector<int> identifier_columns = {};
  /// Holds the table's other schemas, newest first. An equality delete may name a column that has since been dropped.
  std::vector<std::vector<SchemaField>> other_schemas = {};
  std::map<int64_t, std::vector<PartitionField>> partition_specs = {};
  std::string manifest_list = {};
  /// Format 1 may list the manifests here instead.
  std::vector<std::string> manifests = {};

  std::string recorded_location = {};
  std::string folder = {};
  bool follows_paths = false;

  static TableMetadata Read(const IcebergOrigin& origin, const std::string& version, const ReadOptions& options);

  /// Returns where to read a file that the metadata names. Throws if that is outside the table's own store.
  std::string Resolve(const std::string& recorded) const;
  /// Opens a file that the metadata names, or throws.
  std::shared_ptr<File> Open(const std::string& recorded, Storage& storage) const;
  [[noreturn]] void Refuse(const std::string& feature) const;
};

}  // namespace tieout
