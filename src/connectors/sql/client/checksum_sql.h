#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "connectors/sql/client/sql_dialect.h"
#include "source/checksum_recipe.h"

namespace tieout {

/// Returns how the database spells a column. The form is empty if it cannot.
ChecksumSyntax::Form FormOf(const ChecksumSyntax& syntax, const ChecksumColumn& column);

/// Writes the queries that hash the rows of one table. Every column of their results is text.
class ChecksumSql {
 public:
  /// `values` holds the SQL for each of the recipe's columns. Only the rows of `relation` that meet `where` count.
  ChecksumSql(const SqlDialect& dialect, const ChecksumRecipe& recipe, const std::vector<std::string>& values,
              std::string relation, std::string where);

  /// The result has a bucket, its number of rows, and the sum of their checksums.
  std::string Sums() const;
  /// The result has only buckets.
  std::string BucketsWithRepeatedKeys() const;
  /// The result has the hash of each row's key, and its checksum.
  std::string Checksums(std::span<const uint32_t> buckets) const;
  /// Returns a condition, rather than a query.
  std::string HasKeyHash(std::span<const int64_t> key_hashes) const;

 private:
  std::string AsText(const std::string& number) const;
  std::string BucketOf(const std::string& key_hash) const;

  const ChecksumSyntax* syntax_;
  uint32_t buckets_;
  std::string relation_;
  std::string where_;
  /// This is empty unless the key is its own hash.
  std::string integer_key_;
  std::string key_hash_;
  std::string checksum_;
};

}  // namespace tieout
