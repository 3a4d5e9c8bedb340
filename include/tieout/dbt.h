#pragma once

#include <string>

#include "tieout/suite.h"

namespace tieout {

/// Each member means what the flag of `tieout dbt` with the same name does.
struct DbtOptions {
  std::string state = {};
  std::string project_dir = ".";
  std::string target_path = "target";
  std::string profiles_dir = {};
  std::string profile = {};
  std::string target = {};
  std::string state_target = {};
  std::string uri = {};
  std::string state_uri = {};
};

/// Compares the models that a branch changed, and those downstream, with production. The run is stored only if
/// `options` names a store.
SuiteRun RunDbt(const DbtOptions& project, const SuiteOptions& options, Job& job);

}  // namespace tieout
