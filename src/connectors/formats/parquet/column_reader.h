#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "connectors/formats/parquet/parquet_file.h"
#include "values/column.h"

namespace tieout {

/// Reads one top-level column of one row group, forward only. Rows count from the start of the row group.
class ColumnReader {
 public:
  ColumnReader() = default;
  ColumnReader(const ColumnReader&) = delete;
  ColumnReader& operator=(const ColumnReader&) = delete;
  virtual ~ColumnReader() = default;

  virtual Column ReadRange(uint64_t first, size_t count) = 0;
  /// Rows `base + positions[i]`, holding on to no page.
  virtual Column Pick(uint64_t base, std::span<const uint32_t> positions) = 0;
};

/// On the pages, for a column whose layout is flat.
std::unique_ptr<ColumnReader> OpenFlatColumn(const ParquetFile& file, int row_group, int column);
/// Through Arrow's reader, for any column.
std::unique_ptr<ColumnReader> OpenArrowColumn(const ParquetFile& file, int row_group, int column);

}  // namespace tieout
