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
  /// Reads the rows `base + positions[i]`. The result holds copies, so it keeps no page in memory.
  virtual Column Pick(uint64_t base, std::span<const uint32_t> positions) = 0;
  /// Estimates how many bytes of each row are copied out of dictionaries. The sizes in the footer do not count them.
  virtual uint64_t ExpandedRowBytes() const { return 0; }
};

/// Opens a reader that decodes the pages directly. The column's layout must be flat.
std::unique_ptr<ColumnReader> OpenFlatColumn(const ParquetFile& file, int row_group, int column);
/// Opens a reader that builds lists, structs and maps from the pages of their leaves. Returns null if it cannot decode
/// every leaf.
std::unique_ptr<ColumnReader> OpenNestedColumn(const ParquetFile& file, int row_group, int column);
/// Opens a reader that goes through Arrow's reader, which handles any column.
std::unique_ptr<ColumnReader> OpenArrowColumn(const ParquetFile& file, int row_group, int column);

}  // namespace tieout
