#pragma once

#include <memory>
#include <string>

#include "connectors/storage/storage.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Says where an Iceberg table was found, and what its metadata is.
struct IcebergOrigin {
  /// Messages call the table this.
  std::string name;
  /// Holds the table's metadata as JSON text.
  std::string metadata;
  /// The paths under the table's recorded location are read from here. If it is empty, they are read as recorded.
  std::string folder = {};
};

/// Opens an Iceberg table. `version` is a snapshot's id, a tag, a branch or a time, or is empty for the current
/// snapshot. The source's name includes the snapshot's id.
std::unique_ptr<Source> OpenIcebergTable(const IcebergOrigin& origin, const std::string& version,
                                         const std::shared_ptr<Storage>& storage, const ReadOptions& options,
                                         Context& context);

}  // namespace tieout
