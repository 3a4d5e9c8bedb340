#pragma once

#include "engine/diff.h"

namespace tieout {

/// Works like `RunDiff`, and adds an explanation to the result if the spec asks for one. The observers see only the
/// diff that the spec describes.
DiffResult RunAndExplain(const DiffSpec& spec, Context& context, const std::vector<RowObserver*>& observers);

}  // namespace tieout
