#pragma once

#include <functional>
#include <vector>

#include "plan/diff_spec.h"
#include "report/kept_rows.h"
#include "result/collector.h"

namespace tieout {

struct Result::Findings {
  DiffResult reported;
  /// This is the same result with more samples. It is set only if the HTML viewer shows more than the other reports.
  std::optional<DiffResult> viewed;
  KeptRows differences;
  double seconds = 0;
};

using Compare = std::function<DiffResult(const DiffSpec&, const std::vector<RowObserver*>&)>;

/// Opens the outputs that the spec names, has `compare` feed them, and writes the reports.
Result Deliver(DiffSpec spec, Job& job, const Compare& compare);

}  // namespace tieout
