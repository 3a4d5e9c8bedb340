#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "connectors/sql/mysql/connection.h"

namespace tieout::mysql {

/// Returns whether the catalog says that an InnoDB table has at least this many bytes, and has not been written to in
/// the last minute. `table` is its name as the user wrote it.
bool IsLargeAndAtRest(Connection& connection, const std::string& table, uint64_t least_bytes);

/// Returns conditions that cut a table into at most `parts` ranges of an integer key, in its order. Every row meets
/// exactly one of them.
std::vector<std::string> KeyRanges(Connection& connection, const std::string& relation, const std::string& key,
                                   size_t parts);

}  // namespace tieout::mysql
