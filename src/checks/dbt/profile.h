#pragma once

#include <string>

#include "checks/node.h"
#include "tieout/dbt.h"

namespace tieout {

/// Holds the connections that profiles.yml gives a dbt project.
class DbtProfile {
 public:
  explicit DbtProfile(const DbtOptions& options);

  /// Returns the URL or file of a target, or of the default one if `target` is empty. `database` holds the tables that
  /// will be read, and may differ from the target's own.
  std::string AddressOf(const std::string& target, const std::string& database) const;

 private:
  std::string project_folder_;
  Node profile_;
};

}  // namespace tieout
