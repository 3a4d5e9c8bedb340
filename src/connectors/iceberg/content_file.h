#pragma once

#include <memory>
#include <optional>
#include <string>

#include "connectors/iceberg/manifests.h"
#include "connectors/snapshots/pruning.h"

namespace tieout {

/// Opens a data file or a delete file, and checks it against its entry.
std::unique_ptr<Source> OpenContent(const ManifestEntry& entry, const TableMetadata& table, Storage& storage,
                                    Context& context);

/// If the file is partitioned by a field's own value, returns true and sets `cell` to that value.
bool FindPartitionCell(const ManifestEntry& entry, const SchemaField& field, std::optional<std::string>& cell);

/// Returns what a file's partition and metrics say of a column's values.
ValueBounds BoundsInEntry(const ManifestEntry& entry, const SchemaField& column);

}  // namespace tieout
