#pragma once

#include <memory>

#include "base/context.h"
#include "base/file.h"
#include "connectors/formats/csv/csv_dialect.h"

namespace tieout {

/// Whether a space follows every separator of the header and the first rows.
bool IsPadded(const File& file, const CsvDialect& dialect);

/// A copy without those spaces, and with the same lines. A quote after one then begins its field, as it was meant to.
std::shared_ptr<File> WithoutPadding(const File& file, const CsvDialect& dialect, Context& context);

}  // namespace tieout
