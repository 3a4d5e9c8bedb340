#pragma once

#include <vector>

#include "connectors/delta/snapshot.h"
#include "values/type.h"

namespace tieout {

enum class DeltaNames : uint8_t { kOfTable, kInFiles };

/// The columns of a Delta table. Only the names, at any depth, differ between the two kinds.
std::vector<Field> FieldsOf(const Snapshot& snapshot, DeltaNames names);

}  // namespace tieout
