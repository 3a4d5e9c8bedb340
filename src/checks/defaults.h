#pragma once

#include <vector>

#include "checks/node.h"

namespace tieout {

/// Replaces the keys of a check or of `defaults` that are spelled like flags, such as `left_set`, with a suite's own.
Node WithSuiteKeys(Node map, Problems& problems);

/// Gives a check each default that its type takes and that it does not set itself. Maps are merged by their keys, and
/// masks are added up. The defaults of the nearest file come first.
Node WithDefaults(Node check, const std::vector<const Node*>& defaults);

/// Adds a problem for each default that is invalid, or that none of the checks takes.
void ValidateDefaults(const Node& defaults, const std::vector<Node>& checks, Problems& problems);

}  // namespace tieout
