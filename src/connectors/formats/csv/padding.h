#pragma once

#include <memory>

#include "base/context.h"
#include "base/file.h"
#include "connectors/formats/csv/csv_dialect.h"

namespace tieout {

/// Returns whether a space follows every separator of the header and the first rows.
bool IsPadded(const File& file, const CsvDialect& dialect);

/// Returns a copy of the file without the space after each separator. Line numbers stay the same. A quote that followed
/// such a space now opens its field, as its writer meant it to.
std::shared_ptr<File> WithoutPadding(const File& file, const CsvDialect& dialect, Context& context);

}  // namespace tieout
