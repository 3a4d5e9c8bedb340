#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "values/cell_reader.h"

namespace tieout {

/// Counts the rows of two samples: some differing rows, and some of all rows.
struct Contrast {
  double differing = 0;
  double all = 0;
};

/// Says whether a part of a table is worth naming, and how much.
class SliceTest {
 public:
  /// `columns` is how many columns are searched, since each is another chance of a fluke.
  SliceTest(Contrast totals, size_t columns) : totals_(totals), columns_(static_cast<double>(columns)) {}

  /// Returns the log-likelihood ratio of the part against an even spread, less a charge for each of the `constants`
  /// that were chosen to fit the rows. It is 0 unless the part holds most of the differing rows.
  double Score(Contrast inside, size_t constants) const;
  /// Returns whether the part holds far fewer of all rows, and chance alone would hardly give such a part.
  bool Passes(Contrast inside, size_t constants) const;

 private:
  Contrast totals_;
  double columns_;
};

/// Holds one column's cells in both samples, with the weight of each row.
struct SampledColumn {
  /// This is the column as SQL.
  std::string operand;
  /// This is the SQL that is NULL where a sampled cell is.
  std::string nullable_operand;
  const CellReader* reader = nullptr;
  const Column* differing = nullptr;
  const Column* all = nullptr;
};

struct RowWeights {
  std::vector<uint64_t> differing;
  std::vector<uint64_t> all;
};

/// Holds a filter, and says which rows of the two samples pass it.
struct SliceCondition {
  std::string sql;
  size_t constants = 0;
  std::vector<bool> differing;
  std::vector<bool> all;

  Contrast Count(const RowWeights& weights) const;
  SliceCondition And(const SliceCondition& other) const;
};

/// Returns the best condition of each kind on one column: values, NULLs, and ranges of numbers and times.
std::vector<SliceCondition> FindConditions(const SampledColumn& column, const RowWeights& weights,
                                           const SliceTest& test);

}  // namespace tieout
