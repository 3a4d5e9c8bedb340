#pragma once

#include <memory>
#include <vector>

#include "base/side.h"
#include "source/source.h"

namespace tieout {

/// Whether a column can hold empty text, while its partner gives NULL for that.
bool MustReadEmptyAsNull(const Field& own, const Field& partner);

/// Where one of two paired columns cannot tell empty text from NULL, makes the other read it as NULL too.
/// A note says how many cells that was.
void ReadEmptyAsNull(Both<std::unique_ptr<Source>>& sources, const Both<std::vector<int>>& paired);

}  // namespace tieout
