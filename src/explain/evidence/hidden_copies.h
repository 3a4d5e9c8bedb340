#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/pairing.h"
#include "plan/diff_spec.h"
#include "result/diff_result.h"

namespace tieout {

// A rule may rewrite a column. A hidden copy is a passthrough column that keeps an earlier form of it in a round's
// rows.

/// Adds a copy that holds `expression`, unless the side has one.
void AddHiddenCopy(DiffSpec& spec, Side side, const std::string& expression);
/// Returns the slot of the copy that holds `expression`.
std::optional<size_t> FindHiddenCopy(const Pairing& pairing, Side side, const std::string& expression);
void RemoveHiddenCopies(std::vector<Sample>& samples);

}  // namespace tieout
