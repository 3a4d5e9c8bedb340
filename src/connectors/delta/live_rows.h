#pragma once

#include <memory>
#include <vector>

#include "source/source.h"

namespace tieout {

/// Returns a view of a Parquet file without its deleted rows. `deleted` has one flag for each row of the file.
std::unique_ptr<Source> KeepLiveRows(std::unique_ptr<Source> file, std::vector<bool> deleted);

}  // namespace tieout
