#pragma once

#include <optional>
#include <vector>

#include "explain/evidence/round.h"
#include "result/explanation.h"

namespace tieout {

/// For a diff without a key, returns up to `most` removed rows, each beside the one added row that is nearest to it.
std::vector<Sample> FindLikelyPairs(const Round& round, size_t most);

/// If the key seems to have been made anew, looks for other columns that pair the rows.
std::optional<NaturalKey> FindNaturalKey(const Round& round);

}  // namespace tieout
