#pragma once

#include <memory>
#include <vector>

#include "source/source.h"

namespace tieout {

/// Names some rows of a source that has been fetched.
struct Splice {
  std::shared_ptr<Source> source;
  /// Holds ascending positions for each split, or for none.
  std::vector<RowList> positions = {};
  /// Whether the positions are those of the wanted rows, rather than of the rows to leave out.
  bool lists_wanted_rows = false;
};

/// Returns a table that is described by `whole`, but whose rows are those of the splices. All must have the same
/// fields.
std::unique_ptr<Source> SpliceRows(std::shared_ptr<Source> whole, std::vector<Splice> splices);

}  // namespace tieout
