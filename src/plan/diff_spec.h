#pragma once

#include "base/side.h"
#include "tieout/diff.h"

namespace tieout {

/// What a user asked for, as plain data. The engine passes over the options that say where results go.
struct DiffSpec : DiffOptions {
  Both<Table> sides = {};
  /// What `current_timestamp()` gives, in microseconds since 1970, where several processes must agree on it.
  std::optional<int64_t> now = {};

  /// The options serve many tables, so those for columns that this pair lacks are passed over.
  bool ignores_absent_columns = false;
  /// A tolerance that fits no column is no error.
  bool lets_tolerances_idle = false;
};

}  // namespace tieout
