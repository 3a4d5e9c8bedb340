#pragma once

#include "checks/keys.h"
#include "values/relaxations.h"

namespace tieout {

/// Returns the `comparators` key, whose value looks like `{numeric: {percent: 10}, duration: {value: 2, unit: seconds},
/// string: {ignore_whitespace: true}}`.
Key ComparatorsKey();
Relaxations ParseComparators(const Node& comparators, Problems& problems);

}  // namespace tieout
