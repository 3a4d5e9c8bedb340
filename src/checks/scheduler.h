#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/context.h"

namespace tieout {

struct CheckJob {
  std::optional<double> timeout_seconds;
  std::function<void(Context&)> work;
  /// Is called with the reason if `work` throws or times out. The exception goes no further.
  std::function<void(const std::string& reason)> on_error;
  /// Is called periodically with this job's progress, while it is the oldest one running.
  std::function<void(const Progress::Stage&)> watch = {};
};

/// Runs up to `at_once` jobs side by side, or a default number if that is 0. Each job gets a context of its own with an
/// equal share of the memory of `context`. Interrupting `context` interrupts them all.
void RunJobs(const std::vector<CheckJob>& jobs, size_t at_once, Context& context);

}  // namespace tieout
