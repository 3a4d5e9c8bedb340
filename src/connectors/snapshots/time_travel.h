#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tieout/read_options.h"

namespace tieout {

/// Parses the time in `TABLE@TIME` into milliseconds since 1970. A time without a zone is in that of the options.
std::optional<int64_t> ParseTravelTime(std::string_view text, const ReadOptions& options);

/// Prints milliseconds since 1970 in the form that `ParseTravelTime` takes.
std::string PrintTravelTime(int64_t milliseconds);

}  // namespace tieout
