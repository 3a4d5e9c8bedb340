#pragma once

#include <string>

#include "result/diff_result.h"

namespace tieout {

/// GitHub's Markdown, short enough for a pull-request comment. All that comes from the data stands in code spans,
/// so it can neither add markup nor mention anyone.
std::string MarkdownReport(const DiffResult& result);

}  // namespace tieout
