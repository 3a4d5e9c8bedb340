#include "values/time_zone.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "values/calendar.h"

namespace tieout {
namespace {

/// Clamps a time to years that the zone database knows, which end at 32767. Times beyond take the offset at the limit.
std::chrono::seconds WithinDatabase(const Decimal& seconds) {
  constexpr int64_t kFarthest = 10'000 * int64_t{366} * kSecondsPerDay;
  return std::chrono::seconds(std::clamp(WholeSeconds(seconds).value_or(0), -kFarthest, kFarthest));
}

/// Caches the last period that was looked up. A lookup takes a lock and a search, and neighbouring cells mostly fall in
/// one period.
struct LastPeriod {
  const void* rules = nullptr;
  std::chrono::sys_info period;
};

}  // namespace

std::vector<std::string> TimeZone::Names() {
  std::vector<std::string> names;
  for (const auto& known : std::chrono::get_tzdb().zones) names.emplace_back(known.name());
  return names;
}

TimeZone TimeZone::Named(const std::string& name) {
  TimeZone zone;
  zone.name_ = name;
  if (const std::optional<int> offset = ParseUtcOffset(name)) {
    zone.offset_ = *offset;
    return zone;
  }
  try {
    zone.rules_ = std::chrono::locate_zone(name);
  } catch (const std::runtime_error&) {
    const std::string hint = Suggest(name, Names());
    Fail("no time zone \"{}\"; {}", name,
         hint.ends_with('?') ? hint : "give a name such as Europe/Berlin or an offset such as +05:30");
  }
  return zone;
}

std::optional<Decimal> TimeZone::ToInstant(const Decimal& local) const {
  if (rules_ == nullptr || !local.is_finite()) return is_utc() || !local.is_finite() ? local : local - Decimal(offset_);
  thread_local LastPeriod last;
  const std::chrono::seconds clock = WithinDatabase(local);
  constexpr std::chrono::days kMargin(2);
  const std::chrono::sys_seconds roughly(clock);
  if (last.rules != rules_ || roughly - kMargin < last.period.begin || roughly + kMargin > last.period.end) {
    const auto found = static_cast<const std::chrono::time_zone*>(rules_)->get_info(std::chrono::local_seconds(clock));
    if (found.result == std::chrono::local_info::nonexistent) return std::nullopt;
    last = {.rules = rules_, .period = found.first};
  }
  return local - Decimal(last.period.offset.count());
}

Decimal TimeZone::ToLocal(const Decimal& instant) const {
  if (is_utc() || !instant.is_finite()) return instant;
  if (rules_ == nullptr) return instant + Decimal(offset_);
  const std::chrono::sys_seconds at(WithinDatabase(instant));
  return instant + Decimal(static_cast<const std::chrono::time_zone*>(rules_)->get_info(at).offset.count());
}

}  // namespace tieout
