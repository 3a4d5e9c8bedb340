#pragma once

#include <string>

#include "checks/node.h"
#include "checks/variables.h"

namespace tieout {

/// Reads a YAML file, and resolves its aliases and `<<` merges. Variables are put in after it is parsed, so that no
/// value can change its structure. Returns a null node if it cannot be parsed.
Node ReadYaml(const std::string& path, const std::string& text, const Variables& variables, Problems& problems);

}  // namespace tieout
