#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "compare/comparison.h"
#include "result/cause_words.h"
#include "result/frequent_values.h"

namespace tieout {

/// Counts the outcomes of one column's cells in paired rows, and the causes of its changes.
class ColumnTally {
 public:
  /// `ranks` holds each row's sampling rank; see `FrequentValues`. Returns the causes that these rows show.
  std::vector<Cause> Add(const Pairing& pairing, size_t pair, const Both<Batch>& rows,
                         const Comparison::OfColumn& outcome, std::span<const uint64_t> ranks);
  /// Counts the cells that are equal only because an expression replaced them. The pair must have originals.
  void AddSetCells(const Pairing& pairing, size_t pair, const Both<Batch>& rows, const Comparison::OfColumn& outcome);
  void Merge(ColumnTally other);
  void Transfer(Archive& archive);
  ColumnResult Finish(const Pairing& pairing, size_t pair, uint64_t paired_rows) const;

 private:
  uint64_t changed_ = 0;
  uint64_t tolerated_ = 0;
  uint64_t respelled_ = 0;
  uint64_t made_equal_by_set_ = 0;
  std::map<Cause, CauseTally> causes_;
  FrequentValues changes_;
  FrequentValues paths_;
};

}  // namespace tieout
