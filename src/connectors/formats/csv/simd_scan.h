#pragma once

#include <string>
#include <vector>

#include "connectors/formats/csv/record_index.h"

namespace tieout {

/// Fills an empty index, 64 bytes at a step. Returns false at a quote that neither opens nor closes a field
/// nor doubles another: counting quotes then no longer tells inside from outside.
using SimdScan = bool (*)(const ScanInput& input, RecordIndex& index);

struct SimdKernel {
  std::string name;
  SimdScan scan;
};

/// Those that this processor can run, best first.
std::vector<SimdKernel> SupportedSimdKernels();

}  // namespace tieout
