#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/context.h"
#include "connectors/storage/file_search.h"
#include "tieout/read_options.h"
#include "values/type.h"

namespace tieout {

/// A column that is named in folders, as Hive does it: `region=eu/`.
struct Partition {
  /// Untyped.
  Field field;
  /// By file.
  std::vector<std::optional<std::string>> values;
  /// By file: whether any of its folders has the key.
  std::vector<bool> is_named;
};

/// In the order in which their keys first come.
std::vector<Partition> FindPartitions(const std::vector<FoundFile>& files, const ReadOptions& options,
                                      Context& context);

}  // namespace tieout
