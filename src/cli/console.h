#pragma once

#include <string_view>

#include "tieout/job.h"

namespace tieout {

/// Prints a message such as "tieout: error: …" on stderr. Line breaks are kept, and any other character that could act
/// on a terminal is made visible.
void PrintDiagnostic(std::string_view severity, std::string_view message);

/// Prints the time per stage, the path taken and the peak memory on stderr.
void PrintStats(const Job& job);

}  // namespace tieout
