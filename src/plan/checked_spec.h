#pragma once

#include <cstdint>
#include <vector>

#include "plan/diff_spec.h"
#include "result/diff_result.h"

namespace tieout {

Both<TimeZone> ZonesOf(const Both<Table>& sides);

/// What a spec comes to before any table is opened.
struct CheckedSpec {
  Matching matching = Matching::kByKey;
  DuplicatePolicy duplicates = DuplicatePolicy::kMatch;
  std::vector<Status> flagged_statuses;
  Both<TimeZone> zones;
  /// Rows, or a share of the larger side.
  Tolerance allowance;

  /// The one validator: refuses options that are malformed or contradict each other.
  static CheckedSpec Of(const DiffSpec& spec);

  uint64_t AllowedRows(uint64_t larger_side) const;
};

}  // namespace tieout
