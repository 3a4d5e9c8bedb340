#pragma once

#include <string>
#include <vector>

#include "compare/pairing.h"
#include "source/source.h"
#include "tieout/note.h"

namespace tieout {

// What a run says of how its untyped sides were read.

/// Fails if a side's dates could be in either order, and comparing them as written would mean nothing.
void RefuseOpenDates(const ColumnPair& pair, const std::string& column, const Both<Source*>& sources,
                     const Both<int>& fields);

/// The notations in which the compared columns were read.
std::vector<Note> NoteNotations(const Pairing& pairing, const Both<Source*>& sources);

/// Says so if the last row looks like a total of the others. It reads the given columns.
std::vector<Note> HintAtTotalRow(Source& source, const std::vector<int>& columns, size_t keys);

/// Turns the flag that ends a source's note into that of its side.
Note ForSide(Note note, Side side);

}  // namespace tieout
