#pragma once

#include <cstdint>
#include <vector>

#include "plan/diff_spec.h"
#include "result/diff_result.h"

namespace tieout {

Both<TimeZone> ZonesOf(const Both<Table>& sides);

/// Holds the options of a spec that can be parsed and validated before any table is opened.
struct CheckedSpec {
  Matching matching = Matching::kByKey;
  DuplicatePolicy duplicates = DuplicatePolicy::kMatch;
  std::vector<Status> flagged_statuses;
  Both<TimeZone> zones;
  /// How many flagged rows are allowed, as a count or as a share of the larger side.
  Tolerance allowance;
  /// The differing keys are read again up to this many times, each after the delay.
  uint64_t rechecks = 0;
  double recheck_seconds = 0;

  /// Validates a spec, and refuses options that are malformed or contradict each other. It is the only validator.
  static CheckedSpec Of(const DiffSpec& spec);

  uint64_t AllowedRows(uint64_t larger_side) const;
};

}  // namespace tieout
