#pragma once

#include <string>

#include "checks/check.h"

namespace tieout {

/// Says which state of a table was read: a database's snapshot, a Delta version, or the size and time of local files.
/// `read` is null unless the check compared rows. Returns "" if nothing is known.
std::string VersionOf(const CheckTable& table, const SideResult* read, Context& context);

}  // namespace tieout
