#pragma once

#include <cstddef>
#include <string>
#include <thread>

#include "base/progress.h"

namespace tieout {

/// While it lives, shows the running stage on stderr, if that is a terminal and the run takes more than a second.
class ProgressBar {
 public:
  explicit ProgressBar(const Progress& progress);

 private:
  std::jthread painter_;
};

}  // namespace tieout
