#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/text.h"
#include "values/decimal.h"

namespace tieout::expr {

/// Describes a unit of time, whose length is either a number of months or a number of microseconds.
struct TimeUnit {
  std::string_view name;
  int64_t months;
  int64_t microseconds;

  Decimal seconds() const { return Decimal(microseconds, -6).Normalized(); }
};

/// The units are ordered from longest to shortest.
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

/// Finds a unit by its singular or plural name, in any case. Returns null if there is none.
inline const TimeUnit* FindTimeUnit(std::string_view name) {
  if (name.ends_with('s') || name.ends_with('S')) name.remove_suffix(1);
  for (const TimeUnit& unit : kTimeUnits) {
    if (EqualsIgnoringAsciiCase(unit.name, name)) return &unit;
  }
  return nullptr;
}

}  // namespace tieout::expr
