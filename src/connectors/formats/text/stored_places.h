#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tieout {

/// The scale for a column of numbers in text, as far as one of them calls for it. It only chooses the storage that
/// most fit: any number is read exactly.
inline int32_t PlacesToStore(std::string_view number) {
  constexpr int32_t kMostPlaces = 6;
  int32_t places = 0;
  for (size_t end = number.size(); end > 1; --end, ++places) {
    if (number[end - 1] == '-') return kMostPlaces;
    if (number[end - 1] == '.') return std::min(places, kMostPlaces);
  }
  return 0;
}

}  // namespace tieout
