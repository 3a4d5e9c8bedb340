#pragma once

#include "history/connection.h"

namespace tieout {

/// Brings an empty file or an older history to the current version, in one transaction. It refuses any other file,
/// including a newer history, and leaves it untouched.
void Migrate(Connection& connection);

}  // namespace tieout
