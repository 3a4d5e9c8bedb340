#pragma once

#include <optional>
#include <string>

#include "connectors/iceberg/iceberg_table.h"

namespace tieout {

/// Finds the current metadata of the Iceberg table in a folder. Throws if only a catalog could tell which that is.
IcebergOrigin FindIcebergMetadata(const std::string& folder, Storage& storage, Context& context);

/// Reads a metadata file. Returns nothing if it is other JSON, which only has such a name.
std::optional<IcebergOrigin> ReadIcebergMetadata(const std::string& path, Storage& storage, Context& context);

}  // namespace tieout
