#pragma once

#include <memory>
#include <vector>

#include "source/source.h"

namespace tieout {

/// Returns whether the source has neither rows nor columns, like a JSON file that holds `[]`.
bool IsBlank(const Source& source);

/// Presents a blank source as a table with these columns and no rows.
std::unique_ptr<Source> WithColumns(std::unique_ptr<Source> blank, std::vector<Field> fields);

}  // namespace tieout
