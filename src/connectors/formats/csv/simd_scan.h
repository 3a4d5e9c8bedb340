#pragma once

#include <string>
#include <vector>

#include "connectors/formats/csv/record_index.h"

namespace tieout {

/// Fills an empty index, 64 bytes at a step. Returns false at a stray quote, which neither opens nor closes a field nor
/// doubles another quote. After one, counting quotes no longer tells what is inside a quoted field.
using SimdScan = bool (*)(const ScanInput& input, RecordIndex& index);

struct SimdKernel {
  std::string name;
  SimdScan scan;
};

/// Returns the kernels that this processor can run, best first.
std::vector<SimdKernel> SupportedSimdKernels();

}  // namespace tieout
