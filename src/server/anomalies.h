#pragma once

#include <string>

#include "history/store.h"
#include "server/http.h"
#include "server/quality_checks.h"

namespace tieout {

/// Returns the routes for one suite's failures, whether `tieout run` or the server found them.
Routes AnomalyRoutes(const std::string& suite, HistoryStore& store, const QualityChecks& checks);

}  // namespace tieout
