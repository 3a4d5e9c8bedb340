#pragma once

#include <cstddef>
#include <string>

#include "result/suite_result.h"

namespace tieout {

/// The default number of sample rows of each status that are kept for the viewer.
inline constexpr size_t kViewerSamples = 1000;

/// Returns one HTML file that holds the viewer and the result. It needs no network, and is not allowed to use one.
std::string HtmlReport(const DiffResult& result);
std::string HtmlReport(const SuiteResult& result);

/// Drops the samples beyond `per_status`, for the other reports of a run that kept more for the viewer.
DiffResult WithFewerSamples(DiffResult result, size_t per_status);

}  // namespace tieout
