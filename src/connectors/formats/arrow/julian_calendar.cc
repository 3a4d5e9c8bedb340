#include "connectors/formats/arrow/julian_calendar.h"

#include "connectors/storage/arrow_status.h"
#include "values/calendar.h"

namespace tieout {

int64_t FromJulian(int64_t days) {
  constexpr int64_t kMarchOfYearZero = -719'470;  // In the Julian calendar.
  constexpr int64_t kDaysInFourYears = 1461;
  if (days >= kFirstGregorianDay) return days;
  const int64_t count = days - kMarchOfYearZero;
  const int64_t year = FloorDivide(4 * count + 3, kDaysInFourYears);
  const int64_t since_march = count - FloorDivide(kDaysInFourYears * year, 4);
  if (since_march == 365 && DaysInMonth(year + 1, 2) == 28)
    throw ArrowFailure("it holds a Julian 29 February, which the Gregorian calendar lacks");
  return CivilDate{.year = year, .month = 3, .day = 1}.ToDays() + since_march;
}

}  // namespace tieout
