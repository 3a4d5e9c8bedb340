#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "expr/aggregate_expression.h"
#include "values/cell_reader.h"

namespace tieout {

/// Holds the state of one aggregate function for one group. Sums are exact, so they do not depend on row order.
class Accumulator {
 public:
  void AddCount(uint64_t rows) { count_ += rows; }
  /// Adds a cell that is not NULL. Returns false if the function needs a number and the cell is not one.
  bool Add(AggregateFunction function, const Value& value, std::string_view cell);
  void Merge(AggregateFunction function, const Accumulator& other);
  /// Returns the result as a cell of the column that `AggregateExpression::whole` reads.
  std::optional<std::string> Finish(AggregateFunction function) const;

 private:
  void AddNumber(const Decimal& number, const Decimal& square);
  void Offer(AggregateFunction function, const Value& value, std::string_view cell);

  uint64_t count_ = 0;
  Decimal sum_;
  Decimal squares_;
  Value best_;
  std::string best_cell_;
};

}  // namespace tieout
