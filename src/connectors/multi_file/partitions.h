#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "connectors/storage/file_search.h"
#include "tieout/read_options.h"
#include "values/type.h"

namespace tieout {

inline constexpr std::string_view kSpeltNull = "NULL";

/// A column whose values are in the names of folders, in Hive's style: `region=eu/`.
struct Partition {
  /// The field is untyped text, with an inferred type.
  Field field;
  /// Holds the value for each file.
  std::vector<std::optional<std::string>> values;
  /// Says for each file whether any of its folders has this key.
  std::vector<bool> is_named;
};

/// Finds the partition columns in the files' paths, in the order in which their keys first appear.
std::vector<Partition> FindPartitions(const std::vector<FoundFile>& files, const ReadOptions& options,
                                      Context& context);

}  // namespace tieout
