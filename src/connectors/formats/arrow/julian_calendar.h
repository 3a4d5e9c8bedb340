#pragma once

#include <cstdint>

namespace tieout {

/// This is 1582-10-15, in days since 1970. Java's older classes count the days before it in the Julian calendar.
inline constexpr int64_t kFirstGregorianDay = -141'427;

/// Converts a Julian date to the Gregorian date with the same year, month and day, as other readers do. It may throw
/// `ArrowFailure`.
int64_t FromJulian(int64_t days);

}  // namespace tieout
