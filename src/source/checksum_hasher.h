#pragma once

#include <span>
#include <vector>

#include "source/checksum_recipe.h"
#include "values/cell_reader.h"
#include "values/column.h"

namespace tieout {

/// Computes the checksums that a database would give for these rows. The batch and the readers must begin with the
/// recipe's columns. A value that the database could not hold gets a spelling that no database gives.
std::vector<RowChecksum> ChecksumsOf(const ChecksumRecipe& recipe, std::span<const CellReader> readers,
                                     const Batch& batch);

}  // namespace tieout
