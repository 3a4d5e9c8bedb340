#pragma once

#include <cstddef>
#include <cstdint>

#include "connectors/sql/postgres/wire.h"
#include "values/time_text.h"

namespace tieout::postgres {

/// A numeric in binary form, whose digits come in groups of four. `weight` is the first group's power of 10,000, and
/// groups of zeros at either end are left out.
struct Numeric {
  static constexpr uint16_t kNegative = 0x4000;
  static constexpr uint16_t kNaN = 0xC000;
  static constexpr uint16_t kNegativeInfinity = 0xF000;

  explicit Numeric(WireReader reader)
      : count(static_cast<uint16_t>(reader.Int16())),
        weight(reader.Int16()),
        sign(static_cast<uint16_t>(reader.Int16())),
        places(static_cast<uint16_t>(reader.Int16())),
        groups(reader.Bytes(2 * static_cast<size_t>(count)).data()) {}

  uint32_t Group(int place) const {
    return place >= 0 && place < count ? __builtin_bswap16(Load<uint16_t>(groups + 2 * place)) : 0;
  }
  char* WriteGroup(char* to, int place) const {
    const uint32_t group = Group(place);
    return WriteTwoDigits(WriteTwoDigits(to, group / 100), group % 100);
  }

  int count;
  int weight;
  uint16_t sign;
  int places;
  const char* groups;
};

}  // namespace tieout::postgres
