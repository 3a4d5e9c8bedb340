#pragma once

#include <optional>
#include <string>
#include <vector>

namespace tieout {

/// Lists the names in a folder, in no particular order. On failure it returns nothing and leaves the reason in `errno`.
/// An empty path means the working folder. It replaces `std::filesystem::directory_iterator`, which crashes when memory
/// runs out.
std::optional<std::vector<std::string>> NamesIn(const std::string& folder);

}  // namespace tieout
