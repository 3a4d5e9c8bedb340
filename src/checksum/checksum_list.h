#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "checksum/checksum_plan.h"

namespace tieout {

/// Gives the checksums of all rows of one side, over some of its columns. The recipe that it is made from must outlive
/// it, and must have its number of buckets by the time that sums or buckets are asked for.
class ChecksumList {
 public:
  struct Entry {
    RowChecksum checksum;
    /// These two say where the row can be read again. They are 0 for a row on a server.
    uint32_t split = 0;
    uint32_t position = 0;
  };

  ChecksumList() = default;
  ChecksumList(const ChecksumList&) = delete;
  ChecksumList& operator=(const ChecksumList&) = delete;
  virtual ~ChecksumList() = default;

  virtual uint64_t CountRows() = 0;
  virtual std::vector<BucketSum> SumBuckets() = 0;
  virtual void ForEachIn(std::span<const uint32_t> buckets, const std::function<void(const Entry&)>& visit) = 0;
};

std::unique_ptr<ChecksumList> ChecksumsOnServer(RemoteTable& table, const ChecksumRecipe& recipe);
/// Reads the whole table, and hashes the columns that the other side's server hashes.
std::unique_ptr<ChecksumList> HashLikeServer(Source& table, Side side, const ChecksumPlan& plan, const Pairing& pairing,
                                             Context& context);
/// Reads the whole table, and hashes its keys as a server does and the plan's unhashed columns as the sieve does.
std::unique_ptr<ChecksumList> HashOtherColumns(Source& table, Side side, const ChecksumPlan& plan,
                                               const Pairing& pairing, Context& context);
/// Returns the fields that `HashOtherColumns` reads.
std::vector<int> KeysAndOtherColumns(Side side, const ChecksumPlan& plan, const Pairing& pairing);

}  // namespace tieout
