#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "connectors/snapshots/pruning.h"

namespace tieout {

/// Reads the statistics that a Delta log keeps of a data file. What is missing or malformed tells nothing.
class FileStatistics {
 public:
  explicit FileStatistics(const std::string& text);

  /// Returns the number of rows in the file, deleted ones included.
  std::optional<uint64_t> rows() const;
  ValueBounds BoundsOf(const std::string& physical_name, const Type& type) const;

 private:
  nlohmann::json statistics_;
};

}  // namespace tieout
