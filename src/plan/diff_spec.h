#pragma once

#include <memory>
#include <set>

#include "base/file.h"
#include "base/side.h"
#include "tieout/diff.h"

namespace tieout {

class Source;

/// Holds what a user asked for, as plain data. The engine ignores the options that say where results go.
struct DiffSpec : DiffOptions {
  Both<Table> sides = {};
  /// Fixes the value of `current_timestamp()`, in microseconds since 1970, when several processes must agree on it.
  std::optional<int64_t> now = {};
  /// If an earlier run has opened and fetched the tables, they are read from here.
  Both<std::shared_ptr<Source>> opened = {};

  /// A shared rule is meant for many tables, and passes over one that lacks its column. Either all rules are shared, or
  /// those listed here by their `RuleName`.
  bool shares_all_rules = false;
  std::set<std::string> shared_rules = {};
  /// Lists the shared rules that were found not to fit.
  std::vector<std::string> skipped_rules = {};
  /// Whether to count the cells that only a set column makes equal, for which every cell must be compared.
  bool counts_set_cells = true;
  /// Accepts a tolerance that applies to no column, rather than failing.
  bool allows_unused_tolerances = false;
  bool is_from_suite = false;

  // A front end opens the files that the options name, and gives them here.
  ByteSink script_sink = {};
  ByteSink accepted_sink = {};
  std::vector<std::shared_ptr<File>> accepted_files = {};
  /// This is the file that `accepted_sink` replaces, unless it is among the accepted files.
  std::shared_ptr<File> replaced_accepted_file = nullptr;

  bool IsShared(const std::string& rule) const { return shares_all_rules || shared_rules.contains(rule); }
};

}  // namespace tieout
