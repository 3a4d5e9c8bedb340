#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/context.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Opens a folder, a glob, a Delta table or anything on S3. Null for any other location.
std::unique_ptr<Source> OpenLake(const std::string& location, const ReadOptions& options, Context& context);

struct LakeTable {
  std::string name;
  std::string location;

  auto operator<=>(const LakeTable&) const = default;
};

/// The tables right in a local or S3 folder, by name: its folders, and its files that end as a table's do.
/// `orders.csv`, `orders.csv.gz` and `orders/` are each named `orders`, so a name can come more than once.
std::vector<LakeTable> ListLakeTables(const std::string& folder, Context& context);

}  // namespace tieout
