#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/bucket.h"
#include "base/spilling_counter.h"
#include "match/cancellation.h"

namespace tieout {

/// Matches rows by value where hashes are not enough: when a key repeats, or when different keys share a hash.
///
/// Pass all rows to `CountKeys` first. Then pass them to `Add` in pieces that keep equal rows together, and call
/// `EndPiece` after each. Only the distinct rows of one piece are held, so one key may have more rows than fit in
/// memory. If even those do not fit, they are spilled and matched by sorting.
class DuplicateKeyMatcher {
 public:
  DuplicateKeyMatcher(const Pairing& pairing, RowEmitter& emitter, Context& context)
      : pairing_(&pairing), emitter_(&emitter), context_(&context), leftovers_(context, 1) {}

  void CountKeys(std::span<const RowRecord> rows);
  void Add(std::span<const RowRecord> rows);
  void EndPiece();
  void Finish();

 private:
  struct Key {
    Both<uint64_t> rows = {};
    Both<bool> has_leftovers = {};
    /// Holds a copy of one row for each side. Of several rows, it is the one whose key's bytes sort first.
    Both<Buffer> example;
    Both<std::string> example_spelling;

    bool repeats() const { return rows[kLeft] > 1 || rows[kRight] > 1; }
  };

  struct Distinct {
    Key* key;
    Both<CountedRow> sides;
  };

  /// This header precedes each row that did not cancel.
  struct Leftover {
    const Key* key;
    uint64_t count;
  };

  void ForEachKey(std::span<const RowRecord> rows,
                  const std::function<void(RowRecord, Key&, const Batch&, size_t)>& visit);
  void AddDistinct(RowRecord row, Key& key);
  RowRecord Copy(RowRecord row);
  void SpillDistinct();
  void CancelDistinct();
  void CancelSpilled();
  void AddLeftover(const CountedRow& row, Key& key);
  void ClearDistinct();
  void EmitKey(const Key& key);

  const Pairing* pairing_;
  RowEmitter* emitter_;
  Context* context_;
  TextMap<Key> keys_;
  /// All rows share this entry when the tables have no key.
  Key no_key_;
  /// Indexes the distinct rows by their cells' bytes. If the sides store rows differently, each has its own map.
  Both<std::unordered_map<std::string_view, Distinct>> distinct_;
  /// The rows are copied one after another into these buffers, which are padded, because kernels read a little past a
  /// cell's end. `copy_room_` is what remains of the last one.
  std::vector<Buffer> copies_;
  std::span<char> copy_room_;
  /// Estimates the memory that cancelling the distinct rows will take.
  uint64_t distinct_bytes_ = 0;
  /// Has a bucket for each side, once the distinct rows of a piece have outgrown the memory.
  std::optional<BucketWriter> spilled_;
  BucketWriter leftovers_;
};

}  // namespace tieout
