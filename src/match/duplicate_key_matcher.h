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

/// Matches the rows that hashes alone cannot: those of keys that repeat, or that share a hash. It goes by values.
///
/// All rows are shown to `CountKeys` first. Then they are shown to `Add`, in pieces that keep equal rows
/// together, each followed by `EndPiece`. Only the distinct rows of one piece are held, so one key may have more
/// rows than memory does.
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
    /// A copy of one row: the only one, or else the one whose key has the least bytes.
    Both<Buffer> example;
    Both<std::string> example_spelling;

    bool repeats() const { return rows[kLeft] > 1 || rows[kRight] > 1; }
  };

  struct Distinct {
    Key* key;
    Both<CountedRow> sides;
  };

  /// Before each row that did not cancel.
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
  /// Stands in where there is no key.
  Key no_key_;
  /// By the bytes of their cells. Where the sides store rows differently, each side has its own.
  Both<std::unordered_map<std::string_view, Distinct>> distinct_;
  /// Buffers, since kernels read a little past a cell's end.
  std::vector<Buffer> copies_;
  BucketWriter leftovers_;
};

}  // namespace tieout
