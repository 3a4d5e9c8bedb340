#pragma once

#include <string>

#include "history/store.h"
#include "report/json_values.h"

namespace tieout {

/// Gives an operation to each run that has none, as those of `tieout run` do, so that the server lists it too.
void AdoptRuns(const std::string& suite, HistoryStore& store);

/// Returns the members of a check that tell of its runs: its trend, its anomalies, and any run that is under way.
Json HistoryOfCheck(const std::string& suite, int64_t id, const std::string& name, HistoryStore& store);

/// Moves a check's results and accepted rows to its new name.
void RenameInHistory(Connection& connection, const std::string& suite, int64_t id, const std::string& before,
                     const std::string& after);

}  // namespace tieout
