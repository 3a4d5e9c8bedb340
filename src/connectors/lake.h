#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/context.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Opens a folder, a glob, a Delta table or anything remote. Returns null for any other location.
std::unique_ptr<Source> OpenLake(const std::string& location, const ReadOptions& options, Context& context);

struct LakeTable {
  std::string name;
  std::string location;

  auto operator<=>(const LakeTable&) const = default;
};

/// Lists the tables directly in a local or remote folder, sorted by name. They are its subfolders, and its files that
/// have the extension of a table format. `orders.csv`, `orders.csv.gz` and `orders/` are each named `orders`, so a name
/// can occur more than once.
std::vector<LakeTable> ListLakeTables(const std::string& folder, Context& context);

}  // namespace tieout
