#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "expr/aggregate_expression.h"
#include "values/cell_reader.h"

namespace tieout {

/// What one aggregate has gathered of one group. Sums are exact, so no order of the rows changes them.
class Accumulator {
 public:
  void AddCount(uint64_t rows) { count_ += rows; }
  /// For a cell that is not NULL. False if the function needs a number and the cell holds none.
  bool Add(AggregateFunction function, const Value& value, std::string_view cell);
  void Merge(AggregateFunction function, const Accumulator& other);
  /// A cell of the column that `AggregateExpression::whole` reads.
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
