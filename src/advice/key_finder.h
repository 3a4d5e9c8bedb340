#pragma once

#include <cstddef>
#include <vector>

#include "base/context.h"
#include "plan/column_roles.h"

namespace tieout {

inline constexpr size_t kKeyGuessRows = 4096;

/// The entries of a side's primary key, if it has one and all its columns can be keys here.
std::vector<size_t> DeclaredKey(const ColumnRoles& roles, Side side, Source& source);

/// Up to three entries whose values no two rows share on at least one side, so that a side with duplicates
/// cannot hide its key. Fewer columns come first, then names like "id", then the left order. Empty if there is none.
std::vector<size_t> FindKey(const ColumnRoles& roles, const Both<Source*>& sources, Context& context);

/// The same from the first rows alone, which must not repeat on either side. It is only a suggestion.
std::vector<size_t> GuessKey(const ColumnRoles& roles, const Both<Source*>& sources);

/// As it would be typed.
std::string KeyFlag(const ColumnMapping& mapping, const std::vector<size_t>& key);

}  // namespace tieout
