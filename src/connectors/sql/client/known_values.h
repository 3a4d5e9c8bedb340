#pragma once

#include <optional>
#include <string>
#include <vector>

#include "connectors/sql/client/sql_dialect.h"
#include "source/checksum_recipe.h"

namespace tieout {

/// Holds a query that hashes awkward values of one type, and the answer that a trustworthy server gives.
struct KnownValues {
  /// Returns nothing if the dialect cannot spell such a column.
  static std::optional<KnownValues> For(const SqlDialect& dialect, ChecksumColumn column);

  /// The result is that of `ChecksumSql::Sums`.
  std::string query;
  std::vector<BucketSum> sums;
};

}  // namespace tieout
