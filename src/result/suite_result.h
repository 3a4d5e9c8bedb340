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

/// Says how a result differs from the last stored one of its name.
enum class Change : uint8_t {
  /// There is no earlier result, or the failure or error was not there before.
  kNew,
  kFixed,
  /// The result failed both times, and its value is now nearer to passing.
  kBetter,
  kWorse,
  kSame,
};

constexpr std::string_view NameOf(Change change) {
  return std::array{"new", "fixed", "better", "worse", "same"}[static_cast<size_t>(change)];
}

struct CheckedTable {
  std::string datasource;
  std::string dataset;
  /// This is the dataset, or for a query the name of its check.
  std::string title;
  std::string version = {};
};

/// Describes something that a check let pass or left out.
struct AppliedRule {
  /// This is YAML, with a line for each key.
  std::string rule;
  std::string effect;
  std::string reason;
};

/// Holds a figure that was worked out on both sides.
struct ControlTotal {
  std::string result;
  std::string measure;
  Both<std::optional<std::string>> values;
  bool agrees = false;
};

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

  struct Previous {
    std::string status;
    std::optional<std::string> value;
  };

  std::string description = {};
  /// Holds the target, and then the reference if there is one.
  std::vector<CheckedTable> tables = {};
  std::vector<AppliedRule> rules = {};
  /// A row rule lists here the shared rules that did not fit its table. A diff has them in its own result.
  std::optional<std::vector<std::string>> skipped_rules = std::nullopt;
  std::optional<ControlTotal> total = std::nullopt;
  /// This is unset in a suite's first run, and without a history.
  std::optional<Change> change = std::nullopt;
  std::optional<Previous> previous = std::nullopt;
};

struct SuiteSource {
  std::string name;
  std::string type;
  /// Any password in it is masked.
  std::string location;
};

/// Says which tables and columns of one datasource were compared.
struct SourceCoverage {
  struct Columns {
    std::string table;
    std::vector<std::string> uncovered = {};
    std::vector<std::string> ignored = {};
  };

  std::string name;
  /// This says why the tables were not listed, if they were not.
  std::string problem;
  uint64_t tables = 0;
  uint64_t compared = 0;
  /// These list the tables that have no check, those whose checks compare no rows, and those left out on purpose.
  std::vector<std::string> uncovered;
  std::vector<std::string> not_compared;
  std::vector<std::string> excluded;
  /// Lists the compared tables of which some columns were not compared.
  std::vector<Columns> columns;

  uint64_t gaps() const {
    uint64_t count = uncovered.size() + not_compared.size() + (problem.empty() ? 0 : 1);
    for (const Columns& table : columns) count += table.uncovered.size();
    return count;
  }
};

struct SuiteResult {
  struct PreviousRun {
    int64_t id;
    std::string started_at;
  };

  std::string suite;
  /// The start time in ISO 8601, in UTC.
  std::string started_at;
  double seconds = 0;
  std::vector<CheckResult> results;
  /// This is the hash of the suite's files, one after another.
  std::string suite_sha256 = {};
  std::vector<SuiteSource> sources = {};
  /// This has an entry for each source. It is unset if only some checks were run.
  std::optional<std::vector<SourceCoverage>> coverage = std::nullopt;
  std::optional<PreviousRun> previous_run = std::nullopt;
  /// These say what the run left out, beyond its coverage.
  std::vector<std::string> remarks = {};

  size_t Count(Outcome outcome) const {
    return static_cast<size_t>(std::ranges::count(results, outcome, &CheckResult::outcome));
  }
  Outcome outcome() const {
    return Count(Outcome::kError) > 0 ? Outcome::kError : (Count(Outcome::kFail) > 0 ? Outcome::kFail : Outcome::kPass);
  }
};

}  // namespace tieout
