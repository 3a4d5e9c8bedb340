#pragma once

#include <cstdint>

#include "tieout/job.h"

namespace tieout {

enum ExitStatus : uint8_t { kSame = 0, kDifferent = 1, kErrorStatus = 2, kInterrupted = 130 };

/// Sets up the process-wide state that a library must leave alone: signals, the allocator and the standard descriptors.
void PrepareProcess();

/// Prints that memory has run out and exits with status 2, without allocating.
[[noreturn]] void ExitOutOfMemory();

/// Makes Ctrl-C interrupt the job for as long as this object exists. If the job has not stopped after 0.6 seconds, the
/// process exits anyway.
class InterruptHandler {
 public:
  explicit InterruptHandler(Job& job);
  InterruptHandler(const InterruptHandler&) = delete;
  InterruptHandler& operator=(const InterruptHandler&) = delete;
  ~InterruptHandler();
};

}  // namespace tieout
