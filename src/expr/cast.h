#pragma once

#include <cstdint>

#include "expr/node.h"
#include "values/time_zone.h"

namespace tieout::expr {

enum class Misfit : uint8_t { kFail, kNull };

/// Spark's CAST in ANSI mode, or with `Misfit::kNull` its TRY_CAST. Refuses types between which there is none.
NodePtr MakeCast(NodePtr value, const Type& to, Misfit misfit, const TimeZone& zone);

}  // namespace tieout::expr
