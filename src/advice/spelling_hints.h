#pragma once

#include <vector>

#include "result/diff_result.h"

namespace tieout {

/// Looks among the samples for a value that is the other side's in a spelling which tieout does not read, such as
/// `$12.50` or a spreadsheet's day number, and says how to convert it.
std::vector<Note> HintAtSpellings(const DiffResult& result);

}  // namespace tieout
