#pragma once

#include <cstddef>
#include <cstdint>

namespace tieout {

/// These return the cores and memory that this process may use, given its affinity mask and control groups.
size_t UsableCores();
uint64_t UsableMemory();

uint64_t PeakResidentBytes();

}  // namespace tieout
