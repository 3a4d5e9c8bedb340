#include "values/cell_groups.h"

#include <algorithm>

#include "base/hash_index.h"
#include "values/column_hash.h"

namespace tieout {

std::vector<CellGroup> GroupByCells(std::span<const Column> columns) {
  const auto rows = static_cast<uint32_t>(columns[0].rows);
  std::vector<Hash128> sums(rows);
  for (size_t i = 0; i < columns.size(); ++i) AddByteHashes(columns[i], ColumnSeed(0, i), sums);
  // With few collisions, few branches are mispredicted.
  HashIndex index(2 * size_t{rows});
  std::vector<CellGroup> groups(rows);
  size_t count = 0;
  for (uint32_t row = 0; row < rows; ++row) {
    const uint64_t number = index.Insert(Mix(sums[row]), count + 1, [&](uint64_t group) {
      const uint32_t first = groups[group - 1].row;
      return std::ranges::all_of(columns, [&](const Column& column) {
        return column.IsNull(first) == column.IsNull(row) && SameBytes(column.Cell(first), column.Cell(row));
      });
    });
    groups[count].row = row;
    count += static_cast<size_t>(number > count);
    ++groups[number - 1].rows;
  }
  groups.resize(count);
  return groups;
}

}  // namespace tieout
