#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "connectors/storage/storage.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Opens the given version of a Delta table, or the latest if none is given. The source's name includes the version.
std::unique_ptr<Source> OpenDeltaTable(const std::string& folder, std::optional<uint64_t> version,
                                       const std::shared_ptr<Storage>& storage, const ReadOptions& options,
                                       Context& context);

}  // namespace tieout
