#include "connectors/sql/postgres/spelling.h"

#include <algorithm>
#include <cstdint>
#include <limits>

#include "connectors/sql/postgres/numeric.h"
#include "values/time_text.h"

namespace tieout::postgres {
namespace {

constexpr int64_t kMicrosecondsPerDay = kSecondsPerDay * kMicrosecondsPerSecond;

char* Write(char* to, std::string_view text) { return std::ranges::copy(text, to).out; }

template <typename Integer>
bool IsExtreme(Integer number) {
  return number == std::numeric_limits<Integer>::min() || number == std::numeric_limits<Integer>::max();
}

char* WriteInfinity(char* to, bool negative) { return Write(to, negative ? "-infinity" : "infinity"); }

}  // namespace

size_t NumericRoom(std::string_view cell) {
  const Numeric number((WireReader(cell)));
  return 4 * static_cast<size_t>(std::max(number.weight, 0)) + static_cast<size_t>(number.places) + 32;
}

char* SpellNumeric(std::string_view cell, char* to) {
  const Numeric number((WireReader(cell)));
  if (number.sign == Numeric::kNaN) return Write(to, "NaN");
  if (number.sign > Numeric::kNaN)
    return Write(to, number.sign == Numeric::kNegativeInfinity ? "-Infinity" : "Infinity");
  if (number.sign == Numeric::kNegative) *to++ = '-';
  to = WriteInteger(to, number.weight < 0 ? 0 : number.Group(0));
  for (int place = 1; place <= number.weight; ++place) to = number.WriteGroup(to, place);
  if (number.places == 0) return to;
  *to++ = '.';
  char* const end = to + number.places;
  for (int place = number.weight + 1; to < end; ++place) to = number.WriteGroup(to, place);
  return end;
}

char* SpellDate(std::string_view cell, char* to) {
  const int32_t days = WireReader(cell).Int32();
  return IsExtreme(days) ? WriteInfinity(to, days < 0) : WriteDate(to, CivilDate::FromDays(days + kEpochDays));
}

char* SpellTimestamp(std::string_view cell, bool zoned, char* to) {
  const int64_t microseconds = WireReader(cell).Int64();
  if (IsExtreme(microseconds)) return WriteInfinity(to, microseconds < 0);
  const int64_t days = FloorDivide(microseconds, kMicrosecondsPerDay);
  const int64_t clock = (microseconds % kMicrosecondsPerDay + kMicrosecondsPerDay) % kMicrosecondsPerDay;
  to = WriteDate(to, CivilDate::FromDays(days + kEpochDays));
  *to++ = ' ';
  to = WriteClock(to, clock / kMicrosecondsPerSecond, static_cast<uint32_t>(clock % kMicrosecondsPerSecond));
  if (zoned) *to++ = 'Z';
  return to;
}

// The text must match what `ReadCell` gives for a stored interval, because one with months is compared as text.
char* SpellInterval(std::string_view cell, char* to) {
  WireReader reader(cell);
  const int64_t clock = reader.Int64();
  const int32_t days = reader.Int32();
  const int32_t months = reader.Int32();
  if (IsExtreme(clock) && IsExtreme(days) && IsExtreme(months) && (clock < 0) == (days < 0) &&
      (days < 0) == (months < 0))
    return WriteInfinity(to, months < 0);
  if (months != 0) to = Write(WriteInteger(to, months), " months ");
  Int128 length = Int128{days} * kMicrosecondsPerDay + clock;
  if (length < 0) {
    *to++ = '-';
    length = -length;
  }
  return WriteClock(to, static_cast<int64_t>(length / kMicrosecondsPerSecond),
                    static_cast<uint32_t>(length % kMicrosecondsPerSecond));
}

}  // namespace tieout::postgres
