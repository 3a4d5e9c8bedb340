#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/context.h"
#include "tieout/table.h"
#include "values/cell_reader.h"

namespace tieout {

/// Holds the flagged rows in the columns of an export. A column that its source gives as text is text here too.
struct KeptRows {
  /// Says what the cells of such a column mean.
  struct Meaning {
    CellReader reader;
    bool is_declared = false;
  };
  enum class Types : uint8_t { kDeclared, kInferredToo };

  /// Returns the rows with those columns in their own types. A column stays text if any of its cells does not fit.
  Frame Typed(Types types) const;

  std::optional<Frame> rows;
  /// This has an entry for each column.
  std::vector<std::optional<Meaning>> meanings;
  Resources resources;
};

}  // namespace tieout
