#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "source/checksum_recipe.h"
#include "source/source.h"

namespace tieout {

/// A table whose server can count, hash and pick its rows, so that they need not all be fetched. It is for one thread
/// at a time.
class RemoteTable {
 public:
  RemoteTable() = default;
  RemoteTable(const RemoteTable&) = delete;
  RemoteTable& operator=(const RemoteTable&) = delete;
  virtual ~RemoteTable() = default;

  // These methods must precede `HoldSnapshot`.

  /// Returns the name of the SQL dialect in which rows are hashed, or "" if there is none for this server.
  virtual std::string_view ChecksumDialect() const = 0;
  /// Returns whether the server hashes known values of such a column as tieout does.
  virtual bool CanHash(const ChecksumColumn& column) = 0;
  /// Returns whether the server can select just the rows that a condition stands for.
  virtual bool SelectsExactly(const RowCondition& condition) = 0;
  /// Returns whether the server makes sure that no two rows agree in these fields.
  virtual bool EnforcesUnique(const std::vector<int>& fields) = 0;

  /// Makes the methods below see only the rows that meet the condition, all in one state of the table. That state lasts
  /// until the source has been fetched.
  virtual void HoldSnapshot(const RowCondition& condition) = 0;
  /// Gives the snapshot up, as is necessary after an error.
  virtual void DropSnapshot() = 0;

  virtual uint64_t CountRows() = 0;
  /// Returns a sum for each of the recipe's buckets.
  virtual std::vector<BucketSum> SumBuckets(const ChecksumRecipe& recipe) = 0;
  /// Returns the buckets in which two rows have the same hash of their key.
  virtual std::vector<uint32_t> BucketsWithRepeatedKeys(const ChecksumRecipe& recipe) = 0;
  virtual void ListChecksums(const ChecksumRecipe& recipe, std::span<const uint32_t> buckets,
                             const std::function<void(const RowChecksum&)>& visit) = 0;

  // The copies have all the table's fields, but only `columns` can be read.

  virtual std::unique_ptr<Source> CopyColumns(const std::vector<int>& columns) = 0;
  virtual std::unique_ptr<Source> CopyKeys(const std::vector<int>& columns, const ChecksumRecipe& recipe,
                                           std::span<const int64_t> key_hashes) = 0;
};

}  // namespace tieout
