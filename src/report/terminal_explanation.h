#pragma once

#include "report/screen.h"
#include "result/explanation.h"

namespace tieout {

/// Prints the funnel, the rules, and the counts that remain.
void PrintRules(const DiffResult& result, Screen& screen);
/// Prints the slices, and the key that would pair the rows better.
void PrintSlices(const DiffResult& result, Screen& screen);
void PrintLinesToPaste(const Explanation& explanation, Screen& screen);

}  // namespace tieout
