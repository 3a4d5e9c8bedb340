#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "checks/check.h"

namespace tieout {

struct RunOptions {
  /// The history stores the suite's runs under this name.
  std::string suite;
  /// Checks read earlier results from this history, but nothing is written to it. It may be null.
  HistoryStore* store = nullptr;
  /// This many checks run at once. Zero takes a default.
  size_t jobs = 0;
  /// These two apply to checks that do not give their own.
  std::optional<double> timeout_seconds = std::nullopt;
  size_t samples = 10;
  /// Is called periodically, on the thread that called `RunChecks`, with the progress of a running check.
  std::function<void(const std::string& check, const Progress::Stage&)> watch = {};
  DiffAdjuster adjust_diff = {};
  /// If this is not empty, only the task of that name runs.
  std::string only_result = {};
  /// Whether these are all of the suite's enabled checks.
  bool is_whole_suite = false;
};

/// Runs the checks and returns their results in the same order. An error in one check becomes its result, and stops no
/// other.
SuiteResult RunChecks(const std::vector<const Check*>& checks, const RunOptions& options, Context& context);

}  // namespace tieout
