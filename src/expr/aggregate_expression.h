#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/message.h"
#include "expr/expression.h"

namespace tieout {

enum class AggregateFunction : uint8_t {
  kCount,
  kCountDistinct,
  kSum,
  kAverage,
  kMin,
  kMax,
  kSampleVariance,
  kPopulationVariance,
};

/// Represents a Spark SQL expression over aggregates, such as `round(sum(price * quantity) / count(*), 2)`. It lists
/// the aggregates to compute from the rows, and evaluates the rest from their results.
class AggregateExpression {
 public:
  struct Part {
    AggregateFunction function;
    /// `count(*)` has no argument.
    std::optional<Expression> argument;
  };

  /// The parameters mean the same as those of `Expression`.
  AggregateExpression(const Message& option, const std::string& text, const ExpressionScope& scope);

  const std::vector<Part>& parts() const { return parts_; }
  /// Returns the outer expression, whose input has one column for each part. Counts are 64-bit integers, min and max
  /// have the cells of their argument, and all other aggregates are numbers written as text.
  const Expression& whole() const { return *whole_; }

 private:
  std::vector<Part> parts_;
  std::unique_ptr<ExpressionScope> gathered_;
  std::unique_ptr<Expression> whole_;
};

bool IsAggregateName(std::string_view name);

}  // namespace tieout
