#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "connectors/storage/storage.h"

namespace tieout {

/// The files of a Delta log that make one version.
struct LogSegment {
  uint64_t version = 0;
  /// The parts of a checkpoint, if there is one, and then the commits after it in order.
  std::vector<std::string> paths;
};

/// It goes by a listing of the log, since `_last_checkpoint` may be stale.
LogSegment FindLogSegment(const std::string& folder, std::optional<uint64_t> version, Storage& storage);

}  // namespace tieout
