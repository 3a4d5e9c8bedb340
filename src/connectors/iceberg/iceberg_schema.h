#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "connectors/snapshots/schema_field.h"

namespace tieout {

/// Reads the columns of a schema in Iceberg's metadata. `name_mapping` gives their names in files that have no field
/// ids, and may be null.
std::vector<SchemaField> ReadIcebergSchema(const nlohmann::json& schema, const nlohmann::json& name_mapping,
                                           const std::string& table);

}  // namespace tieout
