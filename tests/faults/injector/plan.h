#pragma once

#include <atomic>
#include <cstdint>

namespace tieout {

enum class Call : char { kRead = 'r', kWrite = 'w', kAllocation = 'a' };

/// Says which calls of one run fail. It lives in memory that the run shares with the process that forked it.
struct Plan {
  Call kind = Call::kRead;
  /// The number of the first call to fail. Calls count from 1, so 0 means that none fails.
  int64_t first = 0;
  /// Whether all later calls of the kind fail too.
  bool lasts = false;
  std::atomic<int64_t> calls = 0;
  std::atomic<const char*> failed_function = "-";
};

/// Points to the plan in a forked run, and is null otherwise.
inline Plan* plan = nullptr;

}  // namespace tieout
