#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tieout {

inline constexpr int32_t kMostStoredPlaces = 6;

/// Returns how many decimal places a column should store in order to hold this number, up to 6. The result only picks a
/// storage that fits most cells; every number is still read exactly.
inline int32_t PlacesToStore(std::string_view number) {
  int32_t places = 0;
  for (size_t end = number.size(); end > 1; --end, ++places) {
    if (number[end - 1] == '-') return kMostStoredPlaces;
    if (number[end - 1] == '.') return std::min(places, kMostStoredPlaces);
  }
  return 0;
}

}  // namespace tieout
