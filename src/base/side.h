#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tieout {

/// Names one of the two tables. The enum is unscoped so that it can index a `Both`.
enum Side : uint8_t { kLeft = 0, kRight = 1 };

template <typename T>
using Both = std::array<T, 2>;

inline constexpr Both<Side> kSides = {kLeft, kRight};

constexpr Side Other(Side side) { return side == kLeft ? kRight : kLeft; }
constexpr std::string_view NameOf(Side side) { return side == kLeft ? "left" : "right"; }

}  // namespace tieout
