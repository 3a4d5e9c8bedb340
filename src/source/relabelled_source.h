#pragma once

#include <memory>
#include <vector>

#include "source/source.h"

namespace tieout {

/// The same table, whose notes begin with `notes`. If `names` is not empty, its fields have those.
std::unique_ptr<Source> Relabel(std::unique_ptr<Source> source, std::vector<Note> notes,
                                const std::vector<std::string>& names = {});

}  // namespace tieout
