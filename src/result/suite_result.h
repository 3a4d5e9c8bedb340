#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "result/diff_result.h"

namespace tieout {

/// The outcomes are ordered from best to worst.
enum class Outcome : uint8_t { kPass, kFail, kError };

constexpr std::string_view NameOf(Outcome outcome) {
  return outcome == Outcome::kPass ? "pass" : (outcome == Outcome::kFail ? "fail" : "error");
}

/// Holds one verdict. A check gives one for each of its tables, dimensions and groups.
struct CheckResult {
  std::string name = {};
  /// These three are the name, type and JSON definition of the check that gave this result.
  std::string check = {};
  std::string type = {};
  std::string definition = {};

  Outcome outcome = Outcome::kError;
  /// The value that was compared with `expected`. Its name is not used.
  NamedValue value = {};
  std::string expected = {};
  std::string message = {};
  /// The figures, from both sides, from which the value was computed.
  PrintedRow figures = {};
  std::vector<PrintedRow> examples = {};
  std::shared_ptr<const DiffResult> diff = nullptr;
  /// The notes of a diff are in `diff` instead.
  std::vector<Note> notes = {};
  double seconds = 0;
};

struct SuiteResult {
  std::string suite;
  /// The start time in ISO 8601, in UTC.
  std::string started_at;
  double seconds = 0;
  std::vector<CheckResult> results;

  size_t Count(Outcome outcome) const {
    return static_cast<size_t>(std::ranges::count(results, outcome, &CheckResult::outcome));
  }
  Outcome outcome() const {
    return Count(Outcome::kError) > 0 ? Outcome::kError : (Count(Outcome::kFail) > 0 ? Outcome::kFail : Outcome::kPass);
  }
};

}  // namespace tieout
