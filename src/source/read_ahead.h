#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <vector>

#include "source/source.h"

namespace tieout {

/// Guesses which splits of a remote table a scan will come to next. Any thread may call it.
class ReadAhead {
 public:
  /// Returns the splits after the one being read that have not been announced for these columns yet.
  std::vector<size_t> After(const ReadRequest& request, size_t split_count);

 private:
  struct Scan {
    size_t reads = 0;
    std::vector<bool> is_announced;
  };

  std::mutex mutex_;
  std::map<std::vector<int>, Scan> scans_;
};

}  // namespace tieout
