#pragma once

#include <memory>
#include <vector>

#include "source/source.h"

namespace tieout {

/// Wraps a source so that its notes begin with `notes`. If `names` is not empty, the fields are renamed to them.
std::unique_ptr<Source> Relabel(std::unique_ptr<Source> source, std::vector<Note> notes,
                                const std::vector<std::string>& names = {});

}  // namespace tieout
