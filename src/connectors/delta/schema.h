#pragma once

#include <vector>

#include "connectors/delta/snapshot.h"
#include "values/type.h"

namespace tieout {

enum class DeltaNames : uint8_t { kOfTable, kInFiles };

/// Returns the columns of a Delta table, with their logical names (`kOfTable`) or their physical names (`kInFiles`).
/// The choice also applies to nested fields, and changes nothing but names.
std::vector<Field> FieldsOf(const Snapshot& snapshot, DeltaNames names);

}  // namespace tieout
