#pragma once

#include <memory>
#include <optional>
#include <string>

#include "connectors/storage/storage.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

bool IsDeltaTable(const std::string& folder, Storage& storage);

/// Opens a Delta or Iceberg table, or a version of one such as `orders@3`. Returns null for any other path. `entry` is
/// what the storage holds at `path`.
std::unique_ptr<Source> OpenTableFormat(const std::string& path, const std::optional<Entry>& entry,
                                        const std::shared_ptr<Storage>& storage, const ReadOptions& options,
                                        Context& context);

}  // namespace tieout
