#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tieout/note.h"

namespace tieout {

// People put titles above their tables. These rules find the header beneath them, in CSV files and sheets alike.

/// Holds the text of a row's cells, with "" for an empty cell. In a sheet, every row has as many cells as the widest.
using RowText = std::vector<std::string>;

/// Returns whether a row could be a header. Column names are not numbers or dates, though some may be years.
bool CouldBeNames(const RowText& row);
/// Returns the index of the header among a file's first rows. The rows before it are blank or titles.
size_t FindHeaderRow(std::span<const RowText> rows);
Note TitleRowsNote(const std::string& source_name, size_t rows);
Note LastRowsNote(const std::string& source_name, size_t rows);

}  // namespace tieout
