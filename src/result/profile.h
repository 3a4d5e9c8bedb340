#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/side.h"

namespace tieout {

// What the data looks like in each part of a diff, as plain data. Numbers are exact strings where they are values.

/// Some values of one column.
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

  /// NULLs included.
  uint64_t count = 0;
  uint64_t nulls = 0;
  /// Whether `distinct`, `top`, `quantiles` and `histogram` are estimates. The rest never is.
  bool estimated = false;
  /// Only `count`, `nulls` and `distinct` are given.
  bool masked = false;
  uint64_t distinct = 0;
  std::optional<std::string> min;
  std::optional<std::string> max;
  /// Of the finite numbers, or of times in seconds.
  std::optional<double> mean;
  std::vector<Quantile> quantiles;
  /// Bins of equal width from the least finite value to the greatest.
  std::vector<Bin> histogram;
  std::vector<TopValue> top;
  uint64_t top_error = 0;
  /// In characters, bytes or items.
  std::optional<Lengths> lengths;
};

/// The unequal cells of one column.
struct ErrorDescription {
  struct Change {
    Both<std::string> values;
    uint64_t count = 0;
  };

  uint64_t count = 0;
  uint64_t became_null = 0;
  uint64_t was_null = 0;
  /// Right − left, for numbers, and for times in seconds.
  Description difference;
  bool in_seconds = false;
  /// For text and bytes.
  Description edit_distance;
  std::vector<Change> top_changes;
  uint64_t top_changes_error = 0;
  /// For booleans.
  uint64_t true_to_false = 0;
  uint64_t false_to_true = 0;
};

/// One column over some paired rows.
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
    /// Stands for all change sets that are not listed.
    bool is_remainder = false;
    uint64_t count = 0;
    std::vector<ColumnDelta> by_column;
  };

  /// The compared columns that are not keys. Every `by_column` follows this order.
  std::vector<std::string> columns;
  Rows equal_rows;
  std::vector<Deltas> change_sets;
  /// Over all paired rows.
  std::vector<ColumnDelta> by_column;
  Both<Rows> unpaired;
};

}  // namespace tieout
