#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "connectors/storage/storage.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Opens one version of a Delta table, or else the latest. The source's name says which.
std::unique_ptr<Source> OpenDeltaTable(const std::string& folder, std::optional<uint64_t> version,
                                       const std::shared_ptr<Storage>& storage, const ReadOptions& options,
                                       Context& context);

}  // namespace tieout
