#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"

namespace tieout {

using RowList = std::vector<uint32_t>;

struct Dictionary;

/// Holds the cells of one column in a batch. Copies share their memory. A `Type` says what the bytes mean.
///
/// A cell of varying length is a view into one of the `heaps`, which are the pages and file blocks where
/// it was found: reading text copies none of it. A NULL's slot holds zeros, or an empty view.
struct Column {
  size_t rows = 0;
  /// This is the size of a cell, as in `Type`. It is 0 if `values` holds views.
  uint32_t width = 0;
  Buffer values;
  /// Holds a byte for each row, which is 0 for NULL. It is absent when no cell is NULL.
  Buffer valid;
  std::vector<Buffer> heaps;
  /// If present, `codes` repeats the cells as 32-bit indices into this dictionary, so that each entry is hashed once.
  std::shared_ptr<Dictionary> dictionary;
  Buffer codes;

  Column() = default;
  /// Makes a column whose slots the caller must fill.
  Column(size_t row_count, uint32_t cell_width);
  static Column Nulls(size_t rows, uint32_t width);

  size_t slot_size() const { return width == 0 ? sizeof(std::string_view) : width; }
  std::string_view* views() const { return values.as<std::string_view>(); }
  bool IsNull(size_t row) const { return valid && valid.data()[row] == 0; }
  std::string_view Cell(size_t row) const {
    return width == 0 ? views()[row] : std::string_view(values.data() + row * width, width);
  }
  std::optional<std::string_view> CellOrNull(size_t row) const {
    return IsNull(row) ? std::nullopt : std::optional(Cell(row));
  }

  /// Marks a cell as NULL. Call it only while filling a column that no copy shares.
  void SetNull(size_t row);
  Column Take(std::span<const uint32_t> picked) const;
  /// Copies the text to a heap of its own, and releases the larger heaps that held it.
  void Compact();
};

/// Holds the entries of a dictionary-encoded column. It belongs to one reader, and so to one thread.
struct Dictionary {
  Column entries;
  /// The first hasher that needs the entries' hashes caches them here.
  Buffer hashes;
  uint64_t hash_seed = 0;
};

/// Builds a column a cell at a time, copying each.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(uint32_t width) : width_(width) {}

  /// Appends a cell, or NULL for `std::nullopt`.
  void Append(std::optional<std::string_view> cell);
  void AppendNull();
  Column Finish() const;

 private:
  uint32_t width_;
  std::string bytes_;
  std::vector<size_t> ends_;
  std::vector<uint32_t> nulls_;
};

/// Holds some rows of a table, by column.
struct Batch {
  size_t rows = 0;
  std::vector<Column> columns;

  Batch Take(std::span<const uint32_t> picked) const;
};

/// Calls `visit` with the width as a compile-time constant if it is a usual one, so that loops over cells
/// compile to plain loads.
template <typename Visitor>
void WithWidth(size_t width, const Visitor& visit) {
  switch (width) {
    case 1: return visit(std::integral_constant<size_t, 1>());
    case 4: return visit(std::integral_constant<size_t, 4>());
    case 8: return visit(std::integral_constant<size_t, 8>());
    case 16: return visit(std::integral_constant<size_t, 16>());
    default: return visit(width);
  }
}

/// Copies slot `picked[i]` of `from` to slot `i` of `to`.
void GatherSlots(const char* from, size_t slot_size, std::span<const uint32_t> picked, char* to);

}  // namespace tieout
