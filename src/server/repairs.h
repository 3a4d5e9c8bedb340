#pragma once

#include <string>

#include "server/quality_checks.h"

namespace tieout {

/// Returns the route that compares an anomaly's tables again, and gives the SQL that repairs them as they are now.
Routes RepairRoutes(const std::string& suite, HistoryStore& store, const QualityChecks& checks, Context& context);

}  // namespace tieout
