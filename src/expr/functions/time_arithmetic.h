#pragma once

#include <cstdint>

#include "expr/call.h"

namespace tieout::expr {

// These bind the arithmetic operators when an operand is a date, a timestamp or an interval.

NodePtr BindTimeSum(Call& call, bool subtracts);
NodePtr BindIntervalProduct(Call& call, bool divides);

/// Shifts an instant. Months and days are added to the local time, so that noon stays noon, and the seconds are then
/// added as elapsed time.
Decimal ShiftInstant(const Decimal& instant, int64_t months, int64_t days, const Decimal& seconds,
                     const TimeZone& zone);

}  // namespace tieout::expr
