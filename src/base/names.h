#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/side.h"

namespace tieout {

/// Returns a name without letter case and word separators, so that `OrderItems` and `order_items` give the same.
std::string LooseName(std::string_view name);

/// Pairs names that are the same, then those that differ in case, and then, if `loosely`, those with one `LooseName`. A
/// name that has no partner, or several, is paired with "". The left's names come first, in order.
std::vector<Both<std::string>> PairNames(const Both<std::vector<std::string>>& names, bool loosely);

inline bool HasWildcard(std::string_view pattern) { return pattern.find_first_of("*?") != std::string_view::npos; }
/// In a pattern, `*` stands for any text and `?` for one character. Letter case does not matter.
bool FitsPattern(std::string_view pattern, std::string_view name);
bool FitsAnyPattern(std::span<const std::string> patterns, std::string_view name);

}  // namespace tieout
