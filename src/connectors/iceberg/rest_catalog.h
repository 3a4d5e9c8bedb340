#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Returns whether a location names an Iceberg REST catalog, as `iceberg+https://host/base` does.
bool IsCatalogAddress(std::string_view location);

/// Opens `namespace.table` or `namespace.table@version` in a catalog.
std::unique_ptr<Source> OpenCatalogTable(const std::string& address, const std::string& table,
                                         const ReadOptions& options, Context& context);

/// Returns the sorted names of a catalog's tables, written as `OpenCatalogTable` takes them. If the address has a
/// `namespace` parameter, they are the bare names of the tables in that one.
std::vector<std::string> ListCatalogTables(const std::string& address, Context& context);

}  // namespace tieout
