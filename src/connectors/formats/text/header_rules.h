#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tieout/note.h"

namespace tieout {

// What CSV files and sheets share: people put titles above their tables.

/// The text of a row's cells, with empty text for an empty one. A sheet gives every row as many as its widest.
using RowText = std::vector<std::string>;

/// Names are not numbers or dates, though a few may be years.
bool CouldBeNames(const RowText& row);
/// Which of a file's first rows is its header. Those before it are blank or titles.
size_t FindHeaderRow(std::span<const RowText> rows);
Note TitleRowsNote(const std::string& source_name, size_t rows);
Note LastRowsNote(const std::string& source_name, size_t rows);

}  // namespace tieout
