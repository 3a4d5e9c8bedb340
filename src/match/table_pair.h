#pragma once

#include <cstdint>

#include "compare/pairing.h"
#include "source/scan.h"

namespace tieout {

/// Holds the two tables of a run and their pairing.
struct TablePair {
  Both<Source*> sources;
  const Pairing* pairing;

  uint64_t EstimateRows() const { return sources[kLeft]->EstimateRows() + sources[kRight]->EstimateRows(); }
};

}  // namespace tieout
