#pragma once

#include <string>

#include "server/quality_checks.h"

namespace tieout {

/// Returns the routes by which rows are accepted for a check. The history keeps them.
Routes AcceptedRowRoutes(const std::string& suite, HistoryStore& store, const QualityChecks& checks);

/// Returns an adjuster that lets those rows pass, beside any in the check's own file.
DiffAdjuster WithAcceptedRows(const std::string& suite, HistoryStore& store);

}  // namespace tieout
