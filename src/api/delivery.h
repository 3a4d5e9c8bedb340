#pragma once

#include <functional>
#include <vector>

#include "plan/diff_spec.h"
#include "result/collector.h"

namespace tieout {

struct Result::Findings {
  DiffResult reported;
  /// The same with more samples, if the viewer was to have more.
  std::optional<DiffResult> viewed;
  std::optional<Frame> differences;
  double seconds = 0;
};

/// Opens the outputs that the spec names, has `compare` feed them, and writes the reports.
Result Deliver(const DiffSpec& spec, Job& job,
               const std::function<DiffResult(const std::vector<RowObserver*>&)>& compare);

}  // namespace tieout
