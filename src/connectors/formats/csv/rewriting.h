#pragma once

#include <memory>
#include <string_view>

#include "base/context.h"
#include "base/file.h"
#include "connectors/formats/csv/dialects.h"

// The scanner knows only separators of one byte. These functions copy other layouts to files that have one, and change
// `conventions` to describe the copy.

namespace tieout {

/// Replaces each `separator` that is outside quotes and not escaped.
std::shared_ptr<File> WithShortSeparator(const File& file, std::string_view separator, CsvConventions& conventions,
                                         Context& context);

/// Copies the table out of a report from sqlcmd or SQL*Plus. It cuts the rows as the line of dashes under the header is
/// cut, trims the cells, and leaves out repeated headers and the count at the end.
std::shared_ptr<File> TableInReport(const File& file, CsvConventions& conventions, Context& context);

}  // namespace tieout
