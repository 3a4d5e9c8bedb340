#pragma once

#include <string>
#include <vector>

#include "history/store.h"
#include "report/screen.h"

namespace tieout {

std::string TerminalReport(const std::vector<StoredRun>& runs, TerminalStyle style);
/// Lists the results of one run, with the messages of those that did not pass.
std::string TerminalReport(const std::vector<StoredResult>& results, TerminalStyle style);
/// Shows how one result changed over the runs, with a bar for each value.
std::string TrendReport(const std::vector<StoredResult>& results, TerminalStyle style);

std::string JsonReport(const std::vector<StoredRun>& runs);
/// If `details` is given, each failure includes its anomaly: the check's definition at the time, and the sample rows.
std::string JsonReport(const std::vector<StoredResult>& results, HistoryStore* details);

}  // namespace tieout
