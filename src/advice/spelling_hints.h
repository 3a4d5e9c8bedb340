#pragma once

#include <vector>

#include "result/diff_result.h"
#include "source/source.h"

namespace tieout {

/// Looks for sampled values that equal the other side's but are in a spelling that tieout does not read, such as
/// `$12.50` or a spreadsheet's day number. Returns notes that say how to convert them.
std::vector<Note> HintAtSpellings(const DiffResult& result, const Both<Source*>& sources);

}  // namespace tieout
