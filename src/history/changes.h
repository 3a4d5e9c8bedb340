#pragma once

#include "history/store.h"

namespace tieout {

/// Marks how each result differs from the last stored one of its name. It marks none in a suite's first run.
void MarkChanges(HistoryStore& store, SuiteResult& run);

}  // namespace tieout
