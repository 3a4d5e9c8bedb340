#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/spilling_counter.h"
#include "compare/comparison.h"
#include "result/diff_result.h"

namespace tieout {

/// Holds a bit mask for each row of a comparison, in which a bit is set for each column that changed.
class ChangeMasks {
 public:
  ChangeMasks(const Comparison& comparison, size_t rows);

  std::string_view Of(size_t row) const { return {bits_.data() + row * size_, size_}; }
  static bool Has(std::string_view mask, size_t column) { return ((mask[column / 8] >> (column % 8)) & 1) != 0; }

 private:
  size_t size_;
  Buffer bits_;
};

/// Counts which columns change together. All workers share one counter.
class ChangeSetCounter {
 public:
  struct Ranked {
    std::vector<ChangeSet> sets;
    /// Holds the mask of each set, except for the remainder.
    std::vector<std::string> masks;
  };

  explicit ChangeSetCounter(Context& context) : counter_(context) {}

  void Add(size_t worker, const ChangeMasks& masks, const RowList& changed_rows);
  void Transfer(Archive& archive) { archive(counter_); }
  Ranked Finish(const Pairing& pairing);

 private:
  SpillingCounter counter_;
};

}  // namespace tieout
