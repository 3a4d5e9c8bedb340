#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "values/decimal.h"

namespace tieout {

/// A binary float of 2, 4 or 8 bytes. A double holds each of them exactly.
struct Float {
  double value = 0;
  size_t width = 8;

  static Float FromBytes(std::string_view bytes);
  static Float Nearest(const Decimal& number, size_t width);
  /// The float of which `number` is the shortest or a longer correctly rounded form.
  static std::optional<Float> WrittenAs(const Decimal& number, size_t width);
  /// The float whose `Meaning()` is `number`.
  static std::optional<Float> StandingFor(const Decimal& number, size_t width);

  void StoreTo(char* bytes) const;
  /// The shortest decimal that reads back as this float.
  Decimal Shortest() const;
  /// What it stands for beside other numbers: its exact value if that is whole, else `Shortest()`.
  Decimal Meaning() const;
  /// The gap to the next float away from zero.
  double UnitInLastPlace() const;
  std::string ToString() const;
};

}  // namespace tieout
