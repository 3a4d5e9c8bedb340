#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/hash_index.h"
#include "result/profile.h"
#include "result/totals.h"
#include "values/type.h"
#include "values/value.h"

namespace tieout {

/// Describes any number of values in bounded memory. Merging is associative.
///
/// It counts each distinct value, and so is exact, until there are more than 512. From then on it keeps the most
/// frequent values (by Misra and Gries' method), and sketches the rest. Long values are abridged.
class Describer {
 public:
  struct Counted {
    Value value;
    uint64_t count = 0;
  };

  void Add(const Value& value, uint64_t count = 1);
  /// Adds every cell of a column, several times as fast as one by one.
  void AddColumn(const CellReader& reader, const Column& column);
  void Merge(Describer other);
  void Transfer(Archive& archive);

  /// Estimates the memory that it takes.
  size_t bytes() const;

  /// Returns the description, with its values printed as `type`.
  Description Finish(const Type& type, bool masked) const;
  /// Returns the most frequent values, in descending order of count. An estimated count is listed only if it exceeds
  /// `TopError()`, which is the most by which it can be too low.
  std::vector<Counted> Top() const;
  uint64_t TopError() const { return is_exact_ ? 0 : (count_ - nulls_) / (kMostEntries / 2 + 1); }

 private:
  static constexpr size_t kMostEntries = 512;

  struct Entry {
    Value value;
    uint64_t hash = 0;
    uint64_t count = 0;
    /// The part of `count` that is not yet in the totals. Repeats of a value are added to the totals in batches.
    uint64_t pending = 0;

    void Transfer(Archive& archive) { archive(value, hash, count, pending); }
  };

  Entry& EntryFor(const Value& value, uint64_t hash);
  void FlushPending();
  void DropRareEntries();
  void Reindex();
  void DescribeSpread(const Totals& totals, const Type& type, Description& description) const;

  uint64_t count_ = 0;
  uint64_t nulls_ = 0;
  bool is_exact_ = true;
  std::vector<Entry> entries_;
  /// Holds indexes into `entries_`, counted from 1, and has room for `room_` of them.
  HashIndex index_;
  size_t room_ = 0;
  size_t value_bytes_ = 0;
  /// Covers all values, including those whose entries were dropped.
  Totals totals_;
};

}  // namespace tieout
