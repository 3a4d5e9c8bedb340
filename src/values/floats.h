#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "values/decimal.h"

namespace tieout {

/// Holds a binary float of 2, 4 or 8 bytes. A double represents each of them exactly.
struct Float {
  double value = 0;
  size_t width = 8;

  static Float FromBytes(std::string_view bytes);
  static Float Nearest(const Decimal& number, size_t width);
  /// Returns the float of which `number` is the shortest or a longer correctly rounded form, if there is one.
  static std::optional<Float> WrittenAs(const Decimal& number, size_t width);
  /// Returns the float whose `Meaning()` is `number`, if there is one.
  static std::optional<Float> StandingFor(const Decimal& number, size_t width);

  void StoreTo(char* bytes) const;
  /// Returns the shortest decimal that reads back as this float.
  Decimal Shortest() const;
  /// Returns the number that the float is compared as: its exact value if that is whole, and `Shortest()` otherwise.
  Decimal Meaning() const;
  /// Returns the gap to the next float away from zero.
  double UnitInLastPlace() const;
  std::string ToString() const;
};

}  // namespace tieout
