#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "compare/row_codec.h"
#include "result/collector.h"

namespace tieout {

/// Groups one worker's records by their outcome, and hands them to the collector in batches. A record must stay in
/// memory until `Flush`.
class RowEmitter {
 public:
  RowEmitter(const Pairing& pairing, Collector& collector, Context& context, size_t worker);

  /// Pairs two rows whose keys have the same hash. If the keys turn out to differ, both go to `collisions()`.
  void Pair(RowRecord left, RowRecord right, uint64_t times = 1);
  void Unpaired(RowRecord row, KeyCompany company, uint64_t times = 1);
  void Ignored(RowRecord row, uint64_t times = 1);
  /// Reports a key that repeats on one side. `example` is one of its `rows` rows.
  void RepeatedKey(RowRecord example, uint64_t rows);
  void Flush();

  std::vector<RowRecord>& collisions() { return collisions_; }
  const RowCodec& codec(Side side) const { return codecs_[side]; }

 private:
  struct Waiting {
    std::vector<RowRecord> paired;
    /// Holds a queue for each `KeyCompany`.
    std::array<std::vector<RowRecord>, 3> unpaired;
    std::vector<RowRecord> ignored;
    std::vector<RowRecord> repeated_keys;
    uint64_t repeated_key_rows = 0;
  };

  void Queue(std::vector<RowRecord>& queue, RowRecord row, uint64_t times);
  void FlushPairs();

  const Pairing* pairing_;
  Collector* collector_;
  Context* context_;
  size_t worker_;
  size_t batch_rows_;
  Both<RowCodec> codecs_;
  /// Is true if rows with the same bytes can be counted as identical without being decoded.
  bool trusts_bytes_;
  Both<Waiting> waiting_;
  std::vector<RowRecord> collisions_;
};

}  // namespace tieout
