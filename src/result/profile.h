#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/side.h"

namespace tieout {

// These types describe the data in each part of a diff. Numbers that are cell values are kept as exact strings.

/// Summarizes a set of values from one column.
struct Description {
  struct Quantile {
    int percent = 0;
    std::string value;
    /// The true quantile lies between these. Both are `value` when it is exact.
    std::string low;
    std::string high;
  };
  struct Bin {
    std::string low;
    std::string high;
    uint64_t count = 0;
  };
  struct TopValue {
    std::string value;
    /// The true count is at least this, and at most `top_error` more.
    uint64_t count = 0;
  };
  struct Lengths {
    uint64_t min = 0;
    uint64_t max = 0;
    double mean = 0;
  };

  /// The number of values, including NULLs.
  uint64_t count = 0;
  uint64_t nulls = 0;
  /// Whether `distinct`, `top`, `quantiles` and `histogram` are estimates. The other members are always exact.
  bool estimated = false;
  /// If the column is masked, only `count`, `nulls` and `distinct` are given.
  bool masked = false;
  uint64_t distinct = 0;
  std::optional<std::string> min;
  std::optional<std::string> max;
  /// The mean of the finite numbers, or of the times in seconds.
  std::optional<double> mean;
  std::vector<Quantile> quantiles;
  /// The bins have equal widths, and run from the least finite value to the greatest.
  std::vector<Bin> histogram;
  std::vector<TopValue> top;
  uint64_t top_error = 0;
  /// Lengths are measured in characters, bytes or items, depending on the type.
  std::optional<Lengths> lengths;
};

/// Summarizes the unequal cells of one column.
struct ErrorDescription {
  struct Change {
    Both<std::string> values;
    uint64_t count = 0;
  };

  uint64_t count = 0;
  uint64_t became_null = 0;
  uint64_t was_null = 0;
  /// Describes right − left, for numbers and for times (in seconds).
  Description difference;
  bool in_seconds = false;
  /// Only text and bytes have edit distances.
  Description edit_distance;
  std::vector<Change> top_changes;
  uint64_t top_changes_error = 0;
  /// Only booleans have these two counts.
  uint64_t true_to_false = 0;
  uint64_t false_to_true = 0;
};

/// Summarizes one column over a set of paired rows.
struct ColumnDelta {
  uint64_t equal = 0;
  uint64_t not_equal = 0;
  Both<Description> sides;
  ErrorDescription error;
};

struct Profile {
  struct Rows {
    uint64_t count = 0;
    std::vector<Description> by_column;
  };
  struct Deltas {
    std::vector<std::string> changed_columns;
    /// Whether this entry stands for all the change sets that are not listed.
    bool is_remainder = false;
    uint64_t count = 0;
    std::vector<ColumnDelta> by_column;
  };

  /// The compared columns that are not keys. Every `by_column` follows this order.
  std::vector<std::string> columns;
  Rows equal_rows;
  std::vector<Deltas> change_sets;
  /// Describes each column over all paired rows.
  std::vector<ColumnDelta> by_column;
  Both<Rows> unpaired;
};

}  // namespace tieout
