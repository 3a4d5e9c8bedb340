#pragma once

#include <memory>
#include <string>

#include "connectors/storage/file_search.h"
#include "source/source.h"
#include "tieout/read_options.h"

namespace tieout {

/// Opens the files of a folder or glob as one table. It has every column of any file, followed by the partition
/// columns.
std::unique_ptr<Source> OpenFolderTable(const std::string& name, FoundFiles found,
                                        const std::shared_ptr<Storage>& storage, const ReadOptions& options,
                                        Context& context);

}  // namespace tieout
