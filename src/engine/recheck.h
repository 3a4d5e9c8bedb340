#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "engine/differing_keys.h"
#include "plan/inputs.h"

namespace tieout {

/// Opens and fetches the tables anew. It may leave out any row that has none of the keys.
using FreshLook = std::function<Inputs(const DifferingKeys& keys)>;

/// Reads the rows under differing keys again, as often as the spec asks, and puts the last look at them in place of the
/// first in `inputs`. Returns how many pairs were equal at first. If too many keys differ, it changes and returns
/// nothing.
std::optional<uint64_t> RecheckDifferingKeys(Inputs& inputs, const Pairing& pairing, const CheckedSpec& checked,
                                             const FreshLook& look, Context& context);

}  // namespace tieout
