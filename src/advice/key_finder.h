#pragma once

#include <cstddef>
#include <vector>

#include "base/context.h"
#include "plan/column_roles.h"

namespace tieout {

inline constexpr size_t kKeyGuessRows = 4096;

/// Returns the entries of a side's primary key, if it has one and all of its columns can be keys in this diff.
std::vector<size_t> DeclaredKey(const ColumnRoles& roles, Side side, Source& source);

/// Finds a key of up to three entries, or returns an empty list. The key need only be unique on one side, so that
/// duplicates on the other cannot hide it. It prefers fewer columns, then names like "id", then the left's order.
std::vector<size_t> FindKey(const ColumnRoles& roles, const Both<Source*>& sources, Context& context);

/// Suggests a key like `FindKey`, but looks only at the first rows, where it must be unique on both sides.
std::vector<size_t> GuessKey(const ColumnRoles& roles, const Both<Source*>& sources);

/// Returns the key as a user would type it on the command line.
std::string KeyFlag(const ColumnMapping& mapping, const std::vector<size_t>& key);

}  // namespace tieout
