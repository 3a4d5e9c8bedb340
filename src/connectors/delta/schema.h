#pragma once

#include <string>
#include <vector>

#include "connectors/delta/snapshot.h"
#include "connectors/snapshots/schema_field.h"

namespace tieout {

struct DeltaSchema {
  std::vector<SchemaField> columns;
  /// Holds the name by which the log's partition values and statistics know each column.
  std::vector<std::string> physical_names;
  /// Names the columns of type `void`. They can hold no value, and Delta's readers leave them out.
  std::vector<std::string> void_columns;

  static DeltaSchema Of(const Snapshot& snapshot);
};

}  // namespace tieout
