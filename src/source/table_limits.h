#pragma once

#include <cstddef>
#include <string_view>

#include "base/error.h"
#include "base/text.h"

namespace tieout {

/// The number of columns is limited because each takes some kilobytes that --memory-limit does not cover.
inline constexpr size_t kMostTableColumns = 100'000;
/// Lists, structs and maps may nest only this deep, because the code for them recurses on a thread's ordinary stack.
inline constexpr size_t kDeepestType = 200;

inline void RefuseTooManyColumns(size_t columns, std::string_view place) {
  if (columns <= kMostTableColumns) return;
  Fail("{} has {} columns, and a table may have {}; check that it has line breaks, or write the columns as rows", place,
       WithCommas(columns), WithCommas(kMostTableColumns));
}

[[noreturn]] inline void FailTooDeep(std::string_view place) {
  Fail("{} has a column that is nested more than {} deep; flatten it, or write it as text", place, kDeepestType);
}

}  // namespace tieout
