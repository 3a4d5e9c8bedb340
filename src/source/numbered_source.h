#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/context.h"
#include "source/source.h"

namespace tieout {

/// Returns the number of rows before each split, followed by the total. It reads splits whose row count is unknown.
std::vector<uint64_t> CountRows(Source& source, Context& context);

/// Adds a last column with each row's number, from 1.
std::unique_ptr<Source> NumberRows(std::shared_ptr<Source> source, Context& context);

}  // namespace tieout
