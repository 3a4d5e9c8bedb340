#pragma once

#include <cstdint>

#include "compare/pairing.h"
#include "result/describer.h"

namespace tieout {

/// Describes one column over pairs of rows. Merging is associative.
class DeltaDescriber {
 public:
  void Add(const Value& left, const Value& right, bool changed);
  /// Adds rows in which nothing changed.
  void AddEqual(const Both<Describer>& sides, uint64_t rows);
  void Merge(DeltaDescriber other);
  void Transfer(Archive& archive);
  /// Estimates the memory that it takes.
  size_t bytes() const;
  ColumnDelta Finish(const Pairing& pairing, size_t pair) const;

 private:
  uint64_t equal_ = 0;
  Both<Describer> sides_;
  /// Only the counts are kept up to date here. `Finish` works out the rest.
  ErrorDescription error_;
  Describer differences_;
  Describer edit_distances_;
  /// Whether some texts were too long for their edit distance to be worked out in full.
  bool cut_texts_ = false;
  Describer changes_;
};

}  // namespace tieout
