#pragma once

#include <memory>
#include <string>

#include "connectors/storage/storage.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Opens a Delta table. `version` is a number or a time, or is empty for the latest. The source's name includes the
/// version.
std::unique_ptr<Source> OpenDeltaTable(const std::string& folder, const std::string& version,
                                       const std::shared_ptr<Storage>& storage, const ReadOptions& options,
                                       Context& context);

}  // namespace tieout
