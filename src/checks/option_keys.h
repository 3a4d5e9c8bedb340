#pragma once

#include <string>

#include "checks/keys.h"
#include "tieout/options.h"

namespace tieout {

// These functions turn the option table into a suite's keys, and read those keys.

/// Returns a key for each option of `tieout diff` that a check can take, apart from those for reading and filtering.
Keys DiffOptionKeys();
/// Returns the settings that a valid check gives through those keys.
Settings ReadDiffOptions(const Node& check);

/// Describes a key that is spelled as a flag or a Python keyword is, such as `left_set`.
struct KeyAlias {
  Key key;
  /// These are the keys that it stands for, such as "read.timezone".
  std::vector<std::string> paths;
};
const std::vector<KeyAlias>& KeyAliases();

/// Returns a section that has a key for each reading option.
Key ReadKey(std::string name, std::string help);
/// Changes the options that such a section names. `side` says which table the section is for.
void ApplyRead(const Node& section, ReadOptions& options, Side side = kLeft);

}  // namespace tieout
