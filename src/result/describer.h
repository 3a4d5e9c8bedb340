#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "result/profile.h"
#include "result/sketches.h"
#include "values/type.h"
#include "values/value.h"

namespace tieout {

/// Describes any number of values in bounded memory. Merging is associative.
///
/// It counts each distinct value, and so is exact, until there are more than 512. From then on it keeps the most
/// frequent values (by Misra and Gries' method), and sketches the rest.
class Describer {
 public:
  struct Counted {
    Value value;
    uint64_t count = 0;
  };

  void Add(const Value& value, uint64_t count = 1);
  void Merge(Describer other);
  void Transfer(Archive& archive);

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

  /// Holds statistics over all values, including those whose entries were dropped.
  struct Totals {
    Value min;
    Value max;
    /// This count and the next three members cover only finite numbers and times.
    uint64_t measured = 0;
    Value least_measured;
    Value greatest_measured;
    Decimal sum;
    uint64_t sized = 0;
    uint64_t length_sum = 0;
    uint64_t shortest = UINT64_MAX;
    uint64_t longest = 0;
    DistinctSketch distinct;
    RangeSketch ranges;

    void Add(const Entry& entry);
    void Merge(const Totals& other);
    void Transfer(Archive& archive);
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
  /// This hash table holds indexes into `entries_`, counted from 1.
  std::vector<uint16_t> slots_;
  Totals totals_;
};

}  // namespace tieout
