#pragma once

#include <cstdint>

namespace tieout {

/// 1582-10-15, in days since 1970. Java's older classes count the days before it in the Julian calendar.
inline constexpr int64_t kFirstGregorianDay = -141'427;

/// The day that has the same year, month and day in our calendar, as other readers take it. It throws `ArrowFailure`.
int64_t FromJulian(int64_t days);

}  // namespace tieout
