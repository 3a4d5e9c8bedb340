#pragma once

#include <string>

#include "result/diff_result.h"

namespace tieout {

/// Returns a report in GitHub's Markdown that is short enough for a pull-request comment. All text from the data is in
/// code spans, so it can neither add markup nor mention anyone.
std::string MarkdownReport(const DiffResult& result);

}  // namespace tieout
