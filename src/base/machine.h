#pragma once

#include <cstddef>
#include <cstdint>

namespace tieout {

/// What this process may use: the machine's, narrowed by its affinity mask and control groups.
size_t UsableCores();
uint64_t UsableMemory();

uint64_t PeakResidentBytes();

}  // namespace tieout
