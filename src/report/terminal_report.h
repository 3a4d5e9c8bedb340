#pragma once

#include <string>

#include "report/screen.h"
#include "result/diff_result.h"

namespace tieout {

/// The verdict and the counts first, then why, then examples. A clean section is left out.
std::string TerminalReport(const DiffResult& result, TerminalStyle style);

}  // namespace tieout
