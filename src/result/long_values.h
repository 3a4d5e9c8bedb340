#pragma once

#include <cstddef>
#include <string>

#include "values/type.h"
#include "values/value.h"

namespace tieout {

// Profiles and breakdowns keep hundreds of values, so they keep only the start of a long text or byte string.

constexpr size_t kLongestWholeValue = 8192;

inline bool IsLong(const Value& value) { return value.bytes().size() > kLongestWholeValue; }
/// Returns a short value as it is. Of a long one it returns the start, followed by the whole value's length and hash,
/// so that different values stay different. Do not abridge a value twice.
Value Abridge(const Value& value);
/// Prints what `Abridge` returned.
std::string PrintAbridged(const Type& type, const Value& value);
/// Estimates the memory that a value's bytes and items take.
size_t HeldBytes(const Value& value);

}  // namespace tieout
