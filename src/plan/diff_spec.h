#pragma once

#include <memory>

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

  /// Skips options that name columns which these tables lack. This is for options that apply to many tables.
  bool ignores_absent_columns = false;
  /// Accepts a tolerance that applies to no column, rather than failing.
  bool allows_unused_tolerances = false;
  bool is_from_suite = false;

  // A front end opens the files that the options name, and gives them here.
  ByteSink script_sink = {};
  ByteSink accepted_sink = {};
  std::vector<std::shared_ptr<File>> accepted_files = {};
  /// This is the file that `accepted_sink` replaces, unless it is among the accepted files.
  std::shared_ptr<File> replaced_accepted_file = nullptr;
};

}  // namespace tieout
