#pragma once

#include <cstddef>
#include <vector>

#include "base/context.h"
#include "plan/column_roles.h"

namespace tieout {

inline constexpr size_t kKeyGuessRows = 4096;

/// Returns the entries of a key that one side declares, or none unless all of its fields can be keys in this diff.
std::vector<size_t> EntriesOfKey(const ColumnRoles& roles, Side side, const std::vector<int>& fields);

/// Finds a key of up to three entries, or returns an empty list. The key need only be unique on one side, so that
/// duplicates on the other cannot hide it. It prefers fewer columns, then names like "id", then the left's order.
std::vector<size_t> FindKey(const ColumnRoles& roles, const Both<Source*>& sources, Context& context);

/// Suggests a key like `FindKey`, but looks only at the first rows, where it must be unique on both sides.
std::vector<size_t> GuessKey(const ColumnRoles& roles, const Both<Source*>& sources);

/// Returns the key as a user would write it.
Message KeyFlag(const ColumnMapping& mapping, const std::vector<size_t>& key);

}  // namespace tieout
