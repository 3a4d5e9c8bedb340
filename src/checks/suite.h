#pragma once

#include <map>
#include <string>
#include <vector>

#include "checks/check.h"

namespace tieout {

struct Suite {
  std::string path;
  /// The history stores runs under this name. It is the suite's `name` key, or else the name of its file.
  std::string name;
  Check::Datasources datasources;
  std::vector<Check> checks;
  /// The webhook's URL is a secret. It is empty if the suite has none.
  std::string webhook;
  bool requires_coverage = false;
  /// This is the hash of its files, in the order in which they were read.
  std::string sha256 = {};

  static const Keys& keys();
  /// Reads the file and all that it includes. Throws one `Error` that lists everything wrong with them.
  /// Unless it `needs_variables`, an unset one is left as it is written, and the suite can be checked but not run.
  static Suite Load(const std::string& path, bool needs_variables = true,
                    const std::map<std::string, std::string>& given_variables = {});

  /// Returns the path of the history for a user who names no other.
  static std::string DefaultStore(const std::string& suite_path);
  /// Returns the enabled checks that have a name or tag which fits any pattern. In a pattern, `*` stands for any text.
  /// With no patterns, it returns all enabled checks.
  std::vector<const Check*> Select(const std::vector<std::string>& patterns) const;
};

}  // namespace tieout
