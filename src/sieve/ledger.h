#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "base/bucket.h"
#include "match/table_pair.h"
#include "result/collector.h"
#include "values/column_hash.h"

namespace tieout {

/// Where a row can be read again.
struct RowPlace {
  uint32_t split = 0;
  uint32_t position = 0;
};

/// What the sieve saw of each key, by its hash. All workers share one.
///
/// Rows are proven equal only if their hash turns up nowhere else: a key that repeats must reach the matcher
/// whole. All other rows are suspects, and are read again.
class Ledger {
 public:
  Ledger(const TablePair& tables, Context& context);

  void AddRow(size_t worker, uint64_t key, Side side, RowPlace place, const Hash128& fingerprint) {
    Add(worker, {.key = key,
                 .kind_and_split = Pack(static_cast<Kind>(side), place.split),
                 .position = place.position,
                 .fingerprint = fingerprint});
  }

  /// Two rows that were seen to be identical.
  void AddPair(size_t worker, uint64_t key, RowPlace left, RowPlace right) {
    Add(worker, {.key = key,
                 .kind_and_split = Pack(Kind::kPair, left.split),
                 .position = left.position,
                 .fingerprint = {.low = right.split, .high = right.position}});
  }

  /// A key with a row that is, or will be, with the matcher already.
  void AddPassed(size_t worker, uint64_t key) {
    Add(worker, {.key = key, .kind_and_split = Pack(Kind::kPassed, 0), .position = 0, .fingerprint = {}});
  }

  void AddSuspect(size_t worker, Side side, RowPlace place);

  /// Counts the proven rows, and makes suspects of the rest.
  void JoinEntries(Collector& collector);
  /// Visits the suspects split by split, on all workers.
  void ForEachSuspectSplit(
      const std::function<void(size_t worker, Side, size_t split, std::span<const uint32_t> positions)>& visit);

 private:
  enum class Kind : uint8_t { kLeftRow = kLeft, kRightRow = kRight, kPair, kPassed };
  static uint32_t Pack(Kind kind, uint32_t split) { return split << 2 | static_cast<uint32_t>(kind); }

  struct Entry {
    uint64_t key;
    uint32_t kind_and_split;
    uint32_t position;
    /// Of a pair: the place of its right row.
    Hash128 fingerprint;

    Kind kind() const { return static_cast<Kind>(kind_and_split & 3); }
    RowPlace place() const { return {.split = kind_and_split >> 2, .position = position}; }
  };
  static_assert(sizeof(Entry) == 32);

  class Table;

  void Add(size_t worker, const Entry& entry) {
    Store(entries_.writer(worker).Append(entries_.Of(entry.key), sizeof(Entry)), entry);
  }
  void Suspect(size_t worker, const Entry& entry);

  Context* context_;
  /// Without a key, rows may repeat freely: as many on one side as on the other are proven together.
  bool is_multiset_;
  Both<uint64_t> split_counts_;
  Partitions entries_;
  /// Each partition has a range of splits, the left side's first.
  Partitions suspects_;
};

}  // namespace tieout
