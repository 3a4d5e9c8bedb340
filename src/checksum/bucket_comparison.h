#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "checksum/checksum_list.h"

namespace tieout {

/// Holds each side's lists of checksums. The first covers the columns that servers hash, and a second the others.
using ChecksumLists = Both<std::vector<std::unique_ptr<ChecksumList>>>;

/// Says what the checksums of the single rows in some buckets show.
struct BucketComparison {
  /// Keeps about `most_rows` suspects of each side, but counts them all.
  static BucketComparison Of(const ChecksumLists& lists, std::span<const uint32_t> buckets, uint64_t most_rows,
                             Context& context);

  /// A pair is proven if its checksums agree, and no other row has the hash of its key.
  uint64_t proven_pairs = 0;
  Both<uint64_t> suspect_rows = {};
  /// Holds the other rows of each side. Those whose keys have one hash are together.
  Both<std::vector<ChecksumList::Entry>> suspects = {};
};

}  // namespace tieout
