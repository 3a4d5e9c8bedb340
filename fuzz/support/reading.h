#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/context.h"
#include "source/source.h"

namespace tieout::fuzz {

/// Holds the stored bytes of each cell, row by row.
using Rows = std::vector<std::vector<std::optional<std::string>>>;

/// Returns the resources for a `Context` with one thread.
Resources ResourcesWith(const Tuning& tuning = {});

/// Reads every value, and requires that rows which are fetched again by their positions are the same.
Rows ReadRows(Source& source);

/// Opens a table and reads its rows. Returns nullopt if the table is refused.
std::optional<Rows> TryRows(const Tuning& tuning, const std::function<std::unique_ptr<Source>(Context&)>& open);

/// Requires the same rows, or the same refusal, in one split as in many tiny ones.
void ReadInAnySplits(size_t split_size, const std::function<std::unique_ptr<Source>(Context&)>& open);

}  // namespace tieout::fuzz
