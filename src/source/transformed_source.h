#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "expr/expression.h"
#include "source/source.h"
#include "values/time_zone.h"

namespace tieout {

/// What is done to one side before it is compared. Expressions are Spark SQL.
struct RowTransform {
  struct Filter {
    /// How the user gave it, for messages: "--left-where".
    std::string flag;
    std::string expression;
  };
  struct Assignment {
    std::string flag;
    std::string column;
    std::string expression;
  };

  /// A row stays if all are true of it.
  std::vector<Filter> filters;
  /// Made after the filters. Each sees the columns as they were read.
  std::vector<Assignment> assignments;
  TimeZone zone;
  /// The same for both sides, in microseconds since 1970.
  int64_t now = 0;
  /// Places in the source's fields whose values no message may show.
  std::vector<int> masked;
  /// Whether the filters may pass over a split on the word of its bounds.
  bool trusts_bounds = true;
};

class TransformedSource : public SourceAdapter {
 public:
  using SourceAdapter::SourceAdapter;

  /// For further expressions on a source without assignments.
  virtual const ExpressionScope& scope() const = 0;
  /// How many rows the filters excluded, once every split has been read.
  virtual uint64_t filtered_rows() const = 0;
  /// Whether a field shows, or was worked out from, a masked column.
  virtual bool IsMasked(int field) const = 0;
};

/// Compiles the expressions, and so refuses bad ones before any row is read.
std::unique_ptr<TransformedSource> ApplyTransform(std::unique_ptr<Source> source, RowTransform transform);

}  // namespace tieout
