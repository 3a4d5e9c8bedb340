#pragma once

#include <cstdint>
#include <cstring>

#include "base/bucket.h"
#include "compare/row_codec.h"
#include "compare/row_hasher.h"

namespace tieout {

/// Holds the rows of both sides that await matching, partitioned by the hash of their key. All workers share one.
class RowStore {
 public:
  RowStore(const Pairing& pairing, Context& context, uint64_t expected_rows)
      : hasher_(pairing, context),
        codecs_(CodecsFor(pairing)),
        partitions_(context, Partitions::CountFor(context, expected_rows * kUsualCellBytes * pairing.pairs.size())) {}

  void Add(size_t worker, Side side, const Batch& rows);

  void Add(size_t worker, RowRecord record) {
    std::memcpy(partitions_.writer(worker).Append(partitions_.Of(record.hash()), record.size()), record.data(),
                record.size());
  }

  void Clear() {
    for (size_t partition = 0; partition < partitions_.count(); ++partition) partitions_.Take(partition);
  }

  Partitions& partitions() { return partitions_; }

 private:
  static constexpr uint64_t kUsualCellBytes = 12;

  RowHasher hasher_;
  Both<RowCodec> codecs_;
  Partitions partitions_;
};

}  // namespace tieout
