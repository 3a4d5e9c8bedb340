#pragma once

#include <arrow/io/type_fwd.h>

#include <functional>
#include <memory>
#include <string_view>

#include "base/file.h"

namespace tieout {

/// Wraps a file so that Arrow's readers can read it.
std::shared_ptr<arrow::io::RandomAccessFile> AsArrowFile(std::shared_ptr<const File> file);

/// Runs `read`, and turns an `ArrowFailure` into an error that names the file.
void ExplainingFailures(const File& file, std::string_view format, const std::function<void()>& read);

}  // namespace tieout
