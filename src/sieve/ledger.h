#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "base/bucket.h"
#include "match/table_pair.h"
#include "result/collector.h"
#include "sieve/suspects.h"
#include "values/column_hash.h"

namespace tieout {

/// Records what the sieve saw of each key, by its hash, in partitions that may spill to disk. All workers share one.
///
/// Rows are proven equal only if their hash turns up nowhere else, because all rows of a key that repeats must reach
/// the matcher. All other rows become suspects.
class Ledger {
 public:
  Ledger(const TablePair& tables, Suspects& suspects, Context& context);

  void AddRow(size_t worker, uint64_t key, Side side, RowPlace place, const Hash128& fingerprint) {
    Add(worker, {.key = key,
                 .kind_and_split = Pack(static_cast<Kind>(side), place.split),
                 .position = place.position,
                 .fingerprint = fingerprint});
  }

  /// Records two rows that were seen to be identical.
  void AddPair(size_t worker, uint64_t key, RowPlace left, RowPlace right) {
    Add(worker, {.key = key,
                 .kind_and_split = Pack(Kind::kPair, left.split),
                 .position = left.position,
                 .fingerprint = std::bit_cast<uint64_t>(right)});
  }

  /// Records the key of a row that reaches the matcher by another way.
  void AddPassed(size_t worker, uint64_t key) {
    Add(worker, {.key = key, .kind_and_split = Pack(Kind::kPassed, 0), .position = 0, .fingerprint = {}});
  }

  /// Counts the proven rows, and makes suspects of the rest.
  void JoinEntries(Collector& collector);

 private:
  enum class Kind : uint8_t { kLeftRow = kLeft, kRightRow = kRight, kPair, kPassed };
  static uint32_t Pack(Kind kind, uint32_t split) { return split << 2 | static_cast<uint32_t>(kind); }

  struct Entry {
    uint64_t key;
    uint32_t kind_and_split;
    uint32_t position;
    /// For a pair, this holds the place of its right row.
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
  /// Without a key, rows may repeat. They are proven together if both sides have as many of them.
  bool is_multiset_;
  Partitions entries_;
  Suspects* suspects_;
};

}  // namespace tieout
