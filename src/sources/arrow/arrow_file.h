#pragma once

#include <arrow/io/type_fwd.h>

#include <memory>

#include "base/file.h"

namespace tieout {

std::shared_ptr<arrow::io::RandomAccessFile> AsArrowFile(std::shared_ptr<const File> file);

}  // namespace tieout
