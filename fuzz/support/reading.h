#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/context.h"
#include "source/source.h"

namespace tieout::fuzz {

/// Each cell as it is stored, row by row.
using Rows = std::vector<std::vector<std::optional<std::string>>>;

/// For a `Context` of one thread.
Resources ResourcesWith(const Tuning& tuning = {});

/// Reads every value, and requires that rows which are fetched again by their positions are the same.
Rows ReadRows(Source& source);

/// Nothing if the table is refused.
std::optional<Rows> TryRows(const Tuning& tuning, const std::function<std::unique_ptr<Source>(Context&)>& open);

/// Requires the same rows, or the same refusal, in one split as in many tiny ones.
void ReadInAnySplits(size_t split_size, const std::function<std::unique_ptr<Source>(Context&)>& open);

}  // namespace tieout::fuzz
