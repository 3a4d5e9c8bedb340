#pragma once

#include <memory>
#include <vector>

#include "source/source.h"

namespace tieout {

/// A Parquet file without the rows that `deleted` marks. It has a mark for each row.
std::unique_ptr<Source> KeepLiveRows(std::unique_ptr<Source> file, std::vector<bool> deleted);

}  // namespace tieout
