#pragma once

#include <string>
#include <vector>

#include "compare/pairing.h"
#include "source/source.h"
#include "tieout/note.h"

namespace tieout {

// These functions report on how a run read its untyped sides.

/// Fails if a side's dates could be day-first or month-first, and comparing them as written would be meaningless.
void RefuseOpenDates(const ColumnPair& pair, const std::string& column, const Both<Source*>& sources,
                     const Both<int>& fields);

/// Returns notes on the notations in which the compared columns were read.
std::vector<Note> NoteNotations(const Pairing& pairing, const Both<Source*>& sources);

/// Returns a note if the last row looks like a total of the others. It reads the given columns.
std::vector<Note> HintAtTotalRow(Source& source, const std::vector<int>& columns, size_t keys);

/// Makes the reading options in a source's note those of its own side.
Note ForSide(Note note, Side side);

}  // namespace tieout
