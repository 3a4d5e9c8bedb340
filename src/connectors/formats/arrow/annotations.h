#pragma once

#include <arrow/type_fwd.h>

#include <optional>
#include <string>
#include <vector>

#include "source/source.h"

namespace tieout {

/// Returns the `Field::extension` of a column: its extension types whose parameters decide what stored values mean.
std::string ExtensionsOf(const arrow::Field& column);

/// Returns the `Field::id` that a Parquet file, or an ORC file of an Iceberg table, gives to a column or a member.
std::optional<int32_t> FieldIdOf(const arrow::Field& field);

/// Returns a note if pandas stored the index only in the metadata and not as a column, as it does for a range index.
std::vector<Note> NoteUnstoredIndex(const arrow::KeyValueMetadata* metadata, const std::string& file);

}  // namespace tieout
