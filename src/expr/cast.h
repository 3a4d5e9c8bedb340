#pragma once

#include <cstdint>

#include "expr/node.h"
#include "values/time_zone.h"

namespace tieout::expr {

enum class Misfit : uint8_t { kFail, kNull };

/// Makes Spark's ANSI-mode CAST, or TRY_CAST with `Misfit::kNull`. Throws if there is no cast between the types.
NodePtr MakeCast(NodePtr value, const Type& to, Misfit misfit, const TimeZone& zone);

}  // namespace tieout::expr
