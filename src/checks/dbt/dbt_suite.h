#pragma once

#include <map>
#include <string>
#include <vector>

#include "tieout/dbt.h"

namespace tieout {

/// Holds a suite that compares the models which a branch affects with those of production.
struct DbtSuite {
  static DbtSuite Draft(const DbtOptions& options);

  /// The suite belongs here, beside the branch's manifest.
  std::string path;
  std::string yaml = {};
  /// Holds the values of the suite's variables. They are the connections, which may hold passwords.
  std::map<std::string, std::string> variables = {};
  size_t checks = 0;
  /// These name the models that only one side has.
  std::vector<std::string> remarks = {};
};

}  // namespace tieout
