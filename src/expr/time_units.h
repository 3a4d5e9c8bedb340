#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/text.h"
#include "values/decimal.h"

namespace tieout::expr {

/// Either so many months or so many microseconds.
struct TimeUnit {
  std::string_view name;
  int64_t months;
  int64_t microseconds;

  Decimal seconds() const { return Decimal(microseconds, -6).Normalized(); }
};

/// Longest first.
inline constexpr auto kTimeUnits = std::to_array<TimeUnit>({
    {"year", 12, 0},
    {"quarter", 3, 0},
    {"month", 1, 0},
    {"week", 0, 604'800'000'000},
    {"day", 0, 86'400'000'000},
    {"hour", 0, 3'600'000'000},
    {"minute", 0, 60'000'000},
    {"second", 0, 1'000'000},
    {"millisecond", 0, 1'000},
    {"microsecond", 0, 1},
});

/// By its name in any case, singular or plural. Null if there is none.
inline const TimeUnit* FindTimeUnit(std::string_view name) {
  if (name.ends_with('s') || name.ends_with('S')) name.remove_suffix(1);
  for (const TimeUnit& unit : kTimeUnits) {
    if (EqualsIgnoringAsciiCase(unit.name, name)) return &unit;
  }
  return nullptr;
}

}  // namespace tieout::expr
