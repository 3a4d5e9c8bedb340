#pragma once

#include <string>

#include "report/screen.h"
#include "result/diff_result.h"

namespace tieout {

/// Returns the verdict and the counts, then the causes, then sample rows. A section without findings is left out.
std::string TerminalReport(const DiffResult& result, TerminalStyle style);

}  // namespace tieout
