#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "match/table_pair.h"
#include "source/transformed_source.h"
#include "values/column_hash.h"

namespace tieout {

/// Holds the keys under which two tables differ, so that their rows can be read again.
class DifferingKeys {
 public:
  /// Compares the tables. Returns nothing if so many keys differ that they do not fit in memory.
  static std::optional<DifferingKeys> Of(const TablePair& tables, Context& context);

  bool empty() const { return hashes_.empty(); }
  size_t size() const { return hashes_.size(); }
  uint64_t equal_pairs() const { return equal_pairs_; }
  /// Returns a condition on the table's stored columns that holds for at least the rows with these keys.
  RowCondition ConditionOn(const TransformedSource& table, Side side) const;
  /// Returns the positions of those rows in each split of a table.
  std::vector<RowList> FindIn(Source& table, Side side, Context& context) const;

 private:
  class Gatherer;

  const Pairing* pairing_ = nullptr;
  uint64_t equal_pairs_ = 0;
  /// These are distinct and ascending.
  std::vector<Hash128> hashes_;
  /// Holds the values of each key column, or no columns if there are too many values to list in a statement.
  std::vector<std::vector<Value>> values_;
};

}  // namespace tieout
