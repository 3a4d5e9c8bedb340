#pragma once

#include <cstdint>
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
/// memory.
class DuplicateKeyMatcher {
 public:
  DuplicateKeyMatcher(const Pairing& pairing, RowEmitter& emitter, Context& context)
      : pairing_(&pairing), emitter_(&emitter), leftovers_(context, 1) {}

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
  void EmitKey(const Key& key);

  const Pairing* pairing_;
  RowEmitter* emitter_;
  TextMap<Key> keys_;
  /// All rows share this entry when the tables have no key.
  Key no_key_;
  /// Indexes the distinct rows by their cells' bytes. If the sides store rows differently, each has its own map.
  Both<std::unordered_map<std::string_view, Distinct>> distinct_;
  /// The copies are `Buffer`s, which are padded, because kernels read a little past a cell's end.
  std::vector<Buffer> copies_;
  BucketWriter leftovers_;
};

}  // namespace tieout
