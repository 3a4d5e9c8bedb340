#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "connectors/storage/storage.h"

namespace tieout {

/// The files of a Delta log that must be replayed to reach one version.
struct LogSegment {
  uint64_t version = 0;
  /// Lists the parts of a checkpoint, if there is one, and then the later commits in order.
  std::vector<std::string> paths;
};

/// Finds the log files for a version, or for the latest if none is given. It lists the log's folder, since
/// `_last_checkpoint` may be stale.
LogSegment FindLogSegment(const std::string& folder, std::optional<uint64_t> version, Storage& storage);

/// Returns the latest version that was committed by a time, which is in milliseconds since 1970.
uint64_t FindVersionAt(const std::string& folder, int64_t time, Storage& storage, Context& context);

}  // namespace tieout
