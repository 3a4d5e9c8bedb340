#pragma once

#include <string>
#include <string_view>

#include "expr/fault.h"

namespace tieout::expr {

/// Throws if a result has grown too much. It guards functions that copy one argument for each part of another, where
/// two arguments of a megabyte could produce a terabyte.
inline void RefuseGrowth(const std::string& result, std::string_view original) {
  constexpr size_t kMostBytes = 64 << 20;
  if (result.size() > original.size() + kMostBytes) Reject("the text would grow by more than 64 MiB");
}

}  // namespace tieout::expr
