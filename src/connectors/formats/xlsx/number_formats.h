#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "connectors/formats/xlsx/package.h"

namespace tieout {

/// Says what a cell holds. A sheet stores times as numbers, and only their formats tell them apart.
enum class CellKind : uint8_t { kText, kNumber, kBoolean, kDate, kTimestamp, kTime, kDuration, kUncalculated };

/// Returns, for each cell style, the kind of value that a number in that style is. `part` may be empty.
std::vector<CellKind> ReadStyles(const Package& package, const std::string& part);

}  // namespace tieout
