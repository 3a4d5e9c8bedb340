#include "source/read_ahead.h"

#include <algorithm>

namespace tieout {

std::vector<size_t> ReadAhead::After(const ReadRequest& request, size_t split_count) {
  if (request.positions) return {};
  const std::scoped_lock lock(mutex_);
  Scan& scan = scans_[request.columns];
  scan.is_announced.resize(split_count);
  scan.is_announced[request.split] = true;
  // A first read may only be a look at the table's head. The longer a scan has gone on, the likelier it is to go on.
  const size_t end = std::min(split_count, request.split + 1 + 16 * scan.reads++);
  std::vector<size_t> splits;
  for (size_t split = request.split + 1; split < end; ++split) {
    if (!scan.is_announced[split]) splits.push_back(split);
    scan.is_announced[split] = true;
  }
  return splits;
}

}  // namespace tieout
