#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/context.h"
#include "connectors/formats/arrow/frame_source.h"
#include "connectors/iceberg/rest_catalog.h"
#include "connectors/lake.h"
#include "connectors/sql/client/database.h"
#include "connectors/storage/location.h"
#include "source/source.h"
#include "tieout/read_options.h"
#include "tieout/table.h"

namespace tieout {

/// Opens any location that docs/sources.md lists.
std::unique_ptr<Source> OpenSource(const std::string& location, const ReadOptions& options, Context& context);

/// Connects to a server's URL, or opens the path of a SQLite or DuckDB file.
std::shared_ptr<Database> OpenDatabase(const std::string& address, Context& context);

/// Returns "sqlite" or "duckdb" if the file is such a database, and "" otherwise.
std::string DatabaseKindOf(const std::string& path, Context& context);

/// Returns whether a folder is a Delta or Iceberg table.
bool IsVersionedTable(const std::string& folder, Context& context);

/// Returns the names of the SIMD kernels that this processor can run, best first.
std::vector<std::string> SimdKernels();

/// Finds how some columns of text write their numbers or dates, from their first cells, and sets that in `fields`.
void InferNotations(Source& source, const std::vector<int>& columns, const ReadOptions& options, Context& context,
                    std::vector<Field>& fields);

}  // namespace tieout
