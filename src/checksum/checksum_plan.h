#pragma once

#include <cstddef>
#include <vector>

#include "match/table_pair.h"
#include "source/remote_table.h"

namespace tieout {

/// Says which sides hash their rows on their servers, and how the columns are spelled for that.
struct ChecksumPlan {
  /// Asks the servers what they can hash. Why a server or a column is left out is added to `notes`.
  static ChecksumPlan Make(const TablePair& tables, const Both<RowCondition>& filters, std::vector<Note>& notes);

  bool has_server() const { return servers[kLeft] != nullptr || servers[kRight] != nullptr; }

  /// A side without a server here is hashed by tieout.
  Both<RemoteTable*> servers = {};
  /// The number of buckets is not yet set.
  Both<ChecksumRecipe> recipes = {};
  /// Lists the column pair of each of the recipes' columns.
  std::vector<size_t> hashed = {};
  /// These compared pairs are fetched for every row, together with the key, and are hashed by tieout.
  std::vector<size_t> unhashed = {};
};

}  // namespace tieout
