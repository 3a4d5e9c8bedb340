#pragma once

#include <string>

#include "values/value.h"

namespace tieout {

/// Appends bytes that compare as the values do, and are never a prefix of another value's.
void AppendSortKey(const Value& value, std::string& to);

}  // namespace tieout
