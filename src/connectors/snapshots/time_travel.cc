#include "connectors/snapshots/time_travel.h"

#include <utility>

#include "base/text.h"
#include "values/calendar.h"
#include "values/cell.h"

namespace tieout {

std::optional<int64_t> ParseTravelTime(std::string_view text, const ReadOptions& options) {
  const TimeZone zone = options.timezone.empty() ? TimeZone() : TimeZone::Named(options.timezone);
  const std::optional<Value> time = ParseAs(Type::ForText("timestamp"), text, zone);
  if (!time || time->kind() != Value::Kind::kInstant) return std::nullopt;
  const std::optional<Int128> milliseconds = time->number().Rounded(3, Rounding::kFloor).Scaled(3);
  if (!milliseconds || *milliseconds != static_cast<int64_t>(*milliseconds)) return std::nullopt;
  return static_cast<int64_t>(*milliseconds);
}

std::string PrintTravelTime(int64_t milliseconds) {
  return ReplaceAll(PrintTimestamp(Decimal(milliseconds, -3)), ' ', "T") + "Z";
}

}  // namespace tieout
