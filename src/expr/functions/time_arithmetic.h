#pragma once

#include <cstdint>

#include "expr/call.h"

namespace tieout::expr {

// The operators, for calls in which an operand is a date, a timestamp or an interval.

NodePtr BindTimeSum(Call& call, bool subtracts);
NodePtr BindIntervalProduct(Call& call, bool divides);

/// Months and days move the clock of the zone, so that noon stays noon; the seconds then elapse.
Decimal ShiftInstant(const Decimal& instant, int64_t months, int64_t days, const Decimal& seconds,
                     const TimeZone& zone);

}  // namespace tieout::expr
