#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "connectors/iceberg/manifests.h"

namespace tieout {

/// Visits the rows of a data file or an equality delete file in order, each as the key that the fields with these ids
/// make. Rows have the same key exactly when those fields are equal, whatever types their files have for them.
void ForEachEqualityKey(Source& file, const ManifestEntry& entry, const std::vector<int32_t>& ids,
                        const TableMetadata& table, Context& context,
                        const std::function<void(const std::string& key)>& visit);

}  // namespace tieout
