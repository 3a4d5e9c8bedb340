#pragma once

#include <memory>
#include <vector>

#include "source/source.h"

namespace tieout {

/// Returns a view of a data file without its deleted rows. `deleted` has one flag for each row of the file. The rows
/// keep their positions, as they do under a filter, so two versions of a file can still be compared as stored.
std::unique_ptr<Source> KeepLiveRows(std::unique_ptr<Source> file, std::vector<bool> deleted);

}  // namespace tieout
