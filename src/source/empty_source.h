#pragma once

#include <memory>
#include <vector>

#include "source/source.h"

namespace tieout {

/// Whether it has neither rows nor columns, as a JSON file of `[]`.
bool IsBlank(const Source& source);

/// A blank source, as a table of these columns and no rows.
std::unique_ptr<Source> WithColumns(std::unique_ptr<Source> blank, std::vector<Field> fields);

}  // namespace tieout
