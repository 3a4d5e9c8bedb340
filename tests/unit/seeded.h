#pragma once

#include <cstdint>
#include <random>

namespace tieout {

using Random = std::mt19937_64;

/// Returns a generator that gives the same numbers in every run, so that a failure can be repeated.
inline Random Seeded(uint64_t seed) { return Random(seed); }

}  // namespace tieout
