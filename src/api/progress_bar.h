#pragma once

#include <thread>

#include "tieout/job.h"

namespace tieout {

/// Shows the running stage on stderr for as long as it exists, if `JobOptions::show_progress` asks for that.
class ProgressBar {
 public:
  explicit ProgressBar(const Job& job);

 private:
  std::jthread painter_;
};

}  // namespace tieout
