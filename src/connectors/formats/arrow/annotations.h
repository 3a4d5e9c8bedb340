#pragma once

#include <arrow/type_fwd.h>

#include <string>
#include <vector>

#include "source/source.h"

namespace tieout {

/// For `Field::extension`: those in the column whose parameters decide what the stored values mean.
std::string ExtensionsOf(const arrow::Field& column);

/// pandas writes an index of evenly spaced integers into the metadata alone, where it is no column.
std::vector<Note> NoteUnstoredIndex(const arrow::KeyValueMetadata* metadata, const std::string& file);

}  // namespace tieout
