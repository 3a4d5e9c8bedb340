#pragma once

#include <string_view>

#include "base/context.h"
#include "report/screen.h"

namespace tieout {

/// Colour only on a terminal that has it, and not under NO_COLOR.
TerminalStyle StyleOf(int descriptor);

/// "tieout: error: …" on stderr. Line breaks stay; all else that could act on a terminal is made visible.
void Complain(std::string_view severity, std::string_view message);

/// The time per stage, the path taken and the peak memory, on stderr.
void PrintStats(Context& context);

}  // namespace tieout
